/**
 * How sure a name makes us that its value is a credential. A `weak` name, such as `session` or `key`,
 * counts only in network traffic and with a long value.
 */
export type Sensitivity = 'password' | 'token' | 'weak';

const PASSWORD =
  /(^| )(pass ?(word|wd|phrase|code)|pwd|pin( code)?|otp( code)?|cvv|cvc)( (confirm|confirmation|again|repeat|hash|\d))?$|^pass$/;
const TOKEN =
  /(token|secret|jwt|apikey|authorization|credentials?|bearer|cookie)( value)?$|(^| )(api|access|secret|private|subscription|auth|client|app|application|licen[cs]e|signing|encryption|master|functions|session) key$|(^| )(auth|authorization) code$|code verifier$|client assertion$/;
const WEAK = /(^| )(session( ?id)?|sess ?id|sid|auth|signature|sig|csrf|xsrf)$|^(key|code|phpsessid|jsessionid)$/;
/** Tokens that only mark a place in a list, or a design value. */
const HARMLESS =
  /(page|next|prev|previous|continuation|cursor|sync|pagination|idempotency|cancel|design|color|colour) ?token$/;
const HARMLESS_HEADER =
  /^(www-authenticate|proxy-authenticate|access-control-.*|sec-.*|.*(request|correlation|trace|idempotency|cache|surrogate|partition|public)-?(id|key|token)|.*rate-?limit.*|.*-(count|type|expires?|expiry|ttl|version|method|scopes?|provider|status))$/;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();

export function sensitivityOf(name: string): Sensitivity | undefined {
  const words = wordsOf(name);
  if (HARMLESS.test(words)) return undefined;
  return PASSWORD.test(words) ? 'password' : TOKEN.test(words) ? 'token' : WEAK.test(words) ? 'weak' : undefined;
}

export function isCredentialHeader(name: string): boolean {
  const lower = name.toLowerCase();
  return (
    !HARMLESS_HEADER.test(lower) &&
    !HARMLESS.test(wordsOf(name)) &&
    (sensitivityOf(lower) !== undefined ||
      /(^|[-_])(auth|authentication|token|secret|apikey|jwt|appcheck)([-_]|$)|[-_]key$/.test(lower))
  );
}

export const handleStem = (name: string): string =>
  wordsOf(name)
    .replace(/^(x|appglass) /, '')
    .replaceAll(' ', '-')
    .slice(0, 24)
    .replace(/-$/, '') || 'secret';
