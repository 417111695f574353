// Credentials that their own spelling, or their place in a URL or a command, gives away.
import type { Finding } from '../judge.ts';
import { isDistinctive, isPlaceholder, looksGenerated, reachOf } from '../values.ts';
import { percentDecoded } from './decode.ts';
import { basicPassword } from './headers.ts';

/** How the keys of well-known services begin, as their makers and the public secret scanners document it. */
const KEY_PREFIXES = [
  '[sr]k_(?:live|test|prod)_|whsec_|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_|FLWSECK|shippo_(?:live|test)_|duffel_(?:live|test)_',
  'gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt|oas|ft|imt|soat|agent|ffct)-|GR1348941|npm_|pypi-|rubygems_|dckr_pat_',
  'AIza|ya29\\.|GOCSPX-|LTAI|ABSK|do[opr]_v1_|HRKU-|f[om][12][ar]?_|dapi|pscale_|sbp_|sb_secret_|nfp_|hv[sb]\\.',
  'sk-|sk\\.eyJ|hf_|api_org_|pplx-|gsk_|xai-|r8_|xox[a-z][-.]|xapp-|SG\\.|xkeysib-|EAA[A-Z]|sntry[su]_|gl(?:c|sa)_|PMAK-|lin_api_',
  'ntn_|pul-|dp\\.(?:pt|st|ct|sa)\\.|ops_eyJ|AGE-SECRET-KEY-|AKCp|ATATT|dt0c01\\.|sha256~|sgp_|pnu_|rdme_|EZ[AT]K|p8e-|sq[pua]_|A3-',
].join('|');
const PREFIXED_KEY = new RegExp(`^(?:${KEY_PREFIXES})(?=[\\w.+/=~-]{16})`);
const WHOLE_KEY = /^(?:(?:AKIA|ASIA)[A-Z\d]{16}|SK[\da-f]{32}|pat\w{14}\.[\da-f]{64}|[\w~.]{3}\dQ~[\w~.-]{31,34})$/;
const JWT = /eyJ(?<!eyJ[\w-]{0,64}eyJ)[\w-]{8,4000}\.(?:[\w-]{0,12000}(?:\.[\w-]{0,12000}){1,3}|eyJ[\w-]{8,12000})/g;

const MIN_KEY_CHARS = 20;
const isKeyCharacter = (code: number) =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  (code >= 48 && code <= 57) ||
  code === 95 ||
  code === 45 ||
  code === 46 ||
  code === 126;

function findInRun(text: string, start: number, end: number): Finding[] {
  const run = text.slice(start, end);
  if (run.includes('eyJ')) {
    const tokens = Array.from(run.matchAll(JWT), ({ 0: found, index }): Finding => {
      const value = found.replace(/(?<=\..*\..+)\.$/, '');
      return { start: start + index, end: start + index + value.length, name: 'jwt', value, reach: 'anywhere' };
    });
    if (tokens.length && !PREFIXED_KEY.test(run)) return tokens;
  }
  // The digits of an escape, such as %3D or \n, are no part of the key.
  const from = start + (text[start - 1] === '%' ? 2 : text[start - 1] === '\\' ? 1 : 0);
  const value = text.slice(from, end).replace(/\.$/, '');
  const prefix = PREFIXED_KEY.exec(value)?.[0];
  // Inside base64, a slash or a plus is followed by every prefix sooner or later.
  const isKey = prefix
    ? /\d|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]|^.{0,12}_(live|test)_/.test(value.slice(prefix.length)) &&
      (/[_.~-]/.test(prefix) || !/[+/]/.test(text.charAt(start - 1) + text.charAt(end))) &&
      (/[A-Za-z\d]{16}|^xox|^A3(-[A-Z\d]{5,11}){5}/.test(value) || looksGenerated(value))
    : WHOLE_KEY.test(value);
  return isKey ? [{ start: from, end: from + value.length, name: 'key', value, reach: 'anywhere' }] : [];
}

/** Looks at each long run of the characters that keys are made of. Probing at its least length passes over most text. */
function findKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let probe = MIN_KEY_CHARS - 1; probe < text.length;) {
    let start = probe + 1;
    while (start > 0 && isKeyCharacter(text.charCodeAt(start - 1))) start--;
    if (probe + 1 - start < MIN_KEY_CHARS) {
      probe = start + MIN_KEY_CHARS - 1;
      continue;
    }
    let end = probe + 1;
    while (isKeyCharacter(text.charCodeAt(end))) end++;
    for (const finding of findInRun(text, start, end)) findings.push(finding);
    probe = end + MIN_KEY_CHARS;
  }
  return findings;
}

interface Place {
  /** A text that lacks this is not searched. */
  sign: string;
  /** Its first group is the credential. */
  pattern: RegExp;
  name: string;
  holds(value: string): boolean;
}

const isGiven = (value: string) => !isPlaceholder(value);

const PLACES: Place[] = [
  { sign: 'Bearer ', pattern: /Bearer ([\w.~+/|-]{8,8000}=*)/dg, name: 'token', holds: isDistinctive },
  {
    sign: 'Basic ',
    pattern: /Basic ([A-Za-z\d+/]{8,4000}=*)/dg,
    name: 'token',
    holds: (value) => basicPassword(value) !== undefined,
  },
  { sign: '@', pattern: /:\/\/[^\s/:@"\\]{0,100}:([^\s/@"\\]{1,200})@/dg, name: 'password', holds: isGiven },
  { sign: '@', pattern: /:\/\/([\w-]{20,200})@/dg, name: 'token', holds: looksGenerated },
  {
    sign: 'curl',
    pattern: / (?:-u ?|--(?:proxy-)?user[ =]) *["']?[^\s:]{0,100}:["']?([^\s"']{1,200})/dg,
    name: 'password',
    holds: isGiven,
  },
  // Some services take a key as the user, with no password.
  {
    sign: 'curl',
    pattern: / (?:-u ?|--user[ =])["']?([^\s:"']{8,200}):["']?(?:\s|$)/dg,
    name: 'key',
    holds: isDistinctive,
  },
  {
    sign: ' -p',
    pattern:
      /\b(?:mysql\w* [^\n]{0,200}?-p|(?:sshpass|(?:docker|podman) login|unlock-keychain)[^\n]{0,200}? -p ?)["']?([^\s"']{1,200})/dg,
    name: 'password',
    holds: isGiven,
  },
  {
    sign: 'hooks',
    pattern: /(?:hooks\.slack\.com\/\w+\/(?:\w+\/){2,3}|discord(?:app)?\.com\/api\/webhooks\/\d+\/)([\w-]{20,100})/dg,
    name: 'webhook',
    holds: isGiven,
  },
  { sign: ':AA', pattern: /\d{8,10}:(AA[\w-]{32,34})/dg, name: 'token', holds: isGiven },
];

function findInPlaces(text: string): Finding[] {
  return PLACES.filter(({ sign }) => text.includes(sign)).flatMap((place) =>
    Array.from(text.matchAll(place.pattern)).flatMap(({ 1: written = '', indices }) => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      const value = percentDecoded(written);
      const reach = isDistinctive(value) ? reachOf(value) : 'named';
      return place.holds(value) ? { start, end, name: place.name, value, reach } : [];
    }),
  );
}

export const findShapes = (text: string): Finding[] => [...findKeys(text), ...findInPlaces(text)];
