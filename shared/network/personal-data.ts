// Which values in a request or response are about a person.

export type PersonalKind = 'email' | 'name' | 'phone' | 'digits' | 'date' | 'street' | 'town' | 'coordinate';

/** Names that say so wherever they stand. They are matched in lower case, with no separators. */
const PERSONAL: [RegExp, PersonalKind][] = [
  [/^(first|last|full|given|family|middle|maiden|legal|nick|sur|user|customer|recipient|contact)name$/, 'name'],
  [/^((card|account)holder(name)?|nameoncard)$/, 'name'],
  [/(phone|mobile|telephone|fax)(number|no)?s?$|^(tel|cell|msisdn)$/, 'phone'],
  [
    /^(ssn|iban|taxid|nationalid|(account|routing|passport|licen[cs]e|socialsecurity|card)(number|no)|cv[cv]2?|last4)$/,
    'digits',
  ],
  [/^(zip(code)?|post(al)?code|(client|remote)?ip(address)?)$/, 'digits'],
  [/^(dob|birthday|birthdate|dateofbirth)$/, 'date'],
  [
    /^(street(address|name)?|(address)?line[12]|address[12]|(billing|shipping|home|delivery|formatted)address)$/,
    'street',
  ],
];
/** A product has a name too, and a forecast a city. These count only in an object that is about a person. */
const OF_A_PERSON: [RegExp, PersonalKind][] = [
  [/^(name|displayname|first|last|login)$/, 'name'],
  [/^address$/, 'street'],
  [/^(city|town|locality)$/, 'town'],
  [/^(lat|latitude|lng|lon|longitude)$/, 'coordinate'],
];
const PERSON =
  /^(me|viewer|people|(user|customer|profile|person|owner|author|contact|member|patient|recipient|sender|friend|employee|passenger|driver)s?|(billing|shipping)(details)?)$/;
/** The parts of a person's record that are about that person too. */
const PART = /^(name|address(es)?|location|geo|coordinates|edges|nodes?)$/;
/** A shop has a phone and a street too, so those do not make an object a person's. */
const TELLS_PERSON = /email|^(first|last|given|family|user)name$|birth|^dob$/;

const fold = (key: string) => key.toLowerCase().replace(/[^a-z\d]/g, '');

export function personalKind(key: string, isOfPerson = false): PersonalKind | undefined {
  const folded = fold(key);
  return [...PERSONAL, ...(isOfPerson ? OF_A_PERSON : [])].find(([names]) => names.test(folded))?.[1];
}

export interface PersonalValue {
  key: string;
  value: string;
  kind: PersonalKind;
}

/** The personal values in parsed JSON. */
export function personalValuesIn(json: unknown): PersonalValue[] {
  const found: PersonalValue[] = [];
  const pending = [{ data: json, key: '', inPerson: false }];
  for (const { data, key, inPerson } of pending) {
    if (Array.isArray(data)) for (const item of data) pending.push({ data: item, key, inPerson });
    else if (typeof data === 'object' && data) {
      const isPerson =
        (inPerson && PART.test(fold(key))) ||
        PERSON.test(fold(key)) ||
        Object.keys(data).some((name) => TELLS_PERSON.test(fold(name)));
      for (const [name, value] of Object.entries(data)) pending.push({ data: value, key: name, inPerson: isPerson });
    } else if (typeof data === 'string' || typeof data === 'number') {
      const kind = personalKind(key, inPerson);
      if (kind) found.push({ key, value: String(data), kind });
    }
  }
  return found;
}
