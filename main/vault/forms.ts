const MIN_ENCODED_CHARS = 8;
const MIN_LINE_CHARS = 16;

/** The characters of the value's base64 that do not depend on its neighbours, for each way it can fall in a longer text. */
function base64Forms(bytes: Buffer): string[] {
  const whole = bytes.toString('base64');
  const inner = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [whole, whole.replace(/=+$/, ''), ...inner].flatMap((form) => [
    form,
    form.replaceAll('+', '-').replaceAll('/', '_'),
    encodeURIComponent(form),
  ]);
}

const isLongEnough = ({ length }: string) => length >= MIN_ENCODED_CHARS;

/** A value as it is, and as URLs, JSON and HTML write it. Each line of a long one, such as a key, may show alone. */
export function escapedForms(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const json = inJson(value);
  const wellFormed = Buffer.from(value).toString();
  const percent = encodeURIComponent(wellFormed);
  const lines = value.split(/\r?\n/).filter((line) => line.length >= MIN_LINE_CHARS && !line.includes(' '));
  const forms = [
    value,
    json,
    inJson(json),
    json.replaceAll('/', '\\/'),
    json.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`),
    percent,
    percent.replace(/%../g, (escape) => escape.toLowerCase()),
    encodeURIComponent(percent),
    encodeURI(wellFormed),
    new URLSearchParams({ v: value }).toString().slice(2),
    value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;'),
    ...lines,
    ...lines.map((line) => line.replaceAll('/', '\\/')),
  ];
  return [...new Set(forms)];
}

/** A value in base64 and in hex. */
export function encodedForms(value: string): string[] {
  const bytes = Buffer.from(value);
  const hex = bytes.toString('hex');
  // The hex of digits is itself a plausible number.
  const hexForms = /^\d{1,11}$/.test(value) ? [] : [hex, hex.toUpperCase()];
  return [...new Set([...base64Forms(bytes), ...hexForms])].filter(isLongEnough);
}
