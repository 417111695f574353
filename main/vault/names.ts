/**
 * How sure a name makes us that its value is a credential.
 * - `pin` is a password that is made of digits.
 * - `weak`, such as `session` or `key`, counts only with a value that looks generated.
 * - `hint` counts only with a value that is known to be a secret.
 */
export type Sensitivity = 'password' | 'pin' | 'token' | 'weak' | 'hint';

/** A part of every sensitive name, so that a search can pass over the rest of a text. */
export const NAME_STEM =
  /token|secret|pass|pw|key|jwt|auth|cred|cookie|sess|sid|sig|srf|pin|otp|cv[vc]|csc|code|verifier|assertion|access|refresh|hmac|bearer|senha|kennwort|contrase|mnemonic/i;

const AGAIN = '( (confirm|confirmation|again|repeat|hash|value|text|input|field|\\d))?$';
const PASSWORD = new RegExp(
  `(pass ?(word|wort|wd|phrase)|(^| )((store|key|ssh)?pass|pwd?|senha|kennwort|contrasena|mot de passe|mnemonic))${AGAIN}`,
);
const PIN = new RegExp(`(^| )(pass ?code|m?pin( ?code)?|t?otp( code)?|cv[vc]2?|csc|security code)${AGAIN}`);
const TOKEN =
  /(token|secret|jwt|(api|access|private)key|authorization|credential|bearer|cookie)s?( value| ?\d)?$|(^| )(api|access|secret|private|subscription|auth|client|app|application|licen[cs]e|signing|encryption|master|functions|session|account|admin|role) keys?( base)?$|(^| )(auth|authorization) code$|code verifier$|client assertion$/;
const WEAK =
  /(^| )(session( ?id)?|sess ?id|sid|auth|signature|sig|hmac|csrf|xsrf|key)$|^(code|access|refresh|phpsessid|jsessionid)$/;
const HINT = /(^| )(pass\w*|pwd?|pin|code|secret)( |$)/;
/** Tokens and keys that only mark a place, name a thing or are meant to be public, and passes that are tickets. */
const HARMLESS =
  /(page|next|prev|previous|continuation|cursor|sync|pagination|idempotency|cancel|design|color|colour) ?tokens?$|(^| )(public|pub|publishable|cache|query|route|idempotency|row|item|partition|sort|primary|foreign|object|storage|s3|file|image|translation|i18n|gpg|websocket|event app) key$|(boarding|season|day|render|first|second) pass$|(map|location|push|drop) pin$|(^| )(zip|postal|post|country|status|exit|error|area) code$/;
const HARMLESS_HEADER =
  /^(www-authenticate|proxy-authenticate|access-control-.*|sec-.*|.*(request|correlation|trace|idempotency|cache|surrogate|partition|public)-?(id|key|token)|.*rate-?limit.*|.*-(count|type|expires?|expiry|ttl|version|method|scopes?|provider|status))$/;

/** In India a PIN code is a part of an address. */
export const POSTAL_PIN = /pin_?code$/i;
export const ADDRESS_PART = /address|city|district|street|state/i;

export const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replaceAll('ñ', 'n')
    .replace(/[^a-z\d]+/g, ' ')
    .trim();

const SENSITIVITIES: [RegExp, Sensitivity][] = [
  [PIN, 'pin'],
  [PASSWORD, 'password'],
  [TOKEN, 'token'],
  [WEAK, 'weak'],
  [HINT, 'hint'],
];

export function sensitivityOf(name: string): Sensitivity | undefined {
  if (!NAME_STEM.test(name)) return undefined;
  const words = wordsOf(name);
  return HARMLESS.test(words) ? undefined : SENSITIVITIES.find(([pattern]) => pattern.test(words))?.[1];
}

export function isCredentialHeader(name: string): boolean {
  const lower = name.toLowerCase();
  return (
    !HARMLESS_HEADER.test(lower) &&
    !HARMLESS.test(wordsOf(name)) &&
    ((sensitivityOf(lower) ?? 'hint') !== 'hint' ||
      /(^|[-_])(auth|authentication|token|secret|apikey|jwt|appcheck)([-_]|$)|[-_]key$/.test(lower))
  );
}

/** Whether an object or a list under such a name makes its members suspect. */
export const mayOwnCredentials = (sensitivity?: Sensitivity): boolean =>
  sensitivity === 'token' || sensitivity === 'password';

/** Whether a field of an object such as `token: {access: …}` may hold the credential itself, and not a fact about it. */
export const mayHoldCredential = (field: string): boolean =>
  !/(^| )(type|kind|scopes?|name|label|title|user|username|email|status|state|version|provider|algorithm|alg|url|uri|address|symbol|hash|at|in|on|date|time|expires|expiry|issuer|audience|sub|jti|uid|uuid|\w+ id|error|message|description)$/.test(
    wordsOf(field),
  );

export const handleStem = (name: string): string =>
  wordsOf(name)
    .replace(/^(x|appglass) /, '')
    .replaceAll(' ', '-')
    .slice(0, 24)
    .replace(/-$/, '') || 'secret';
