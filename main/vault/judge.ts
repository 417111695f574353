// Whether a value that stands under a name is a credential.
import { sensitivityOf, wordsOf, type Sensitivity } from './names.ts';
import { isDistinctive, isLocation, isMessage, isPlaceholder, isUuid, looksGenerated } from './values.ts';
import { reachOf, type Reach } from './values.ts';

/** Where a text comes from, which decides how readily a named value counts as a credential. */
export type Setting = 'request' | 'response' | 'text';

/**
 * How a value is tied to its name.
 * - `field`: quoted, or in markup or data. It may be a label or a message.
 * - `parameter`: in a URL or a form.
 * - `variable`: in an environment or on a command line, where nothing is prose.
 * - `loose`: unquoted, so it may be prose or source code.
 */
export type Syntax = 'field' | 'parameter' | 'variable' | 'loose';

export interface Named {
  name: string;
  value: string;
  syntax: Syntax;
}

/** A credential in a text. */
export interface Finding {
  start: number;
  end: number;
  name: string;
  value: string;
  reach: Reach;
  /** A JSON number, whose marker needs quotes. */
  isNumber?: boolean;
}

/** What a search is told besides its text. */
export interface Search {
  setting: Setting;
  /** Whether somebody typed or named this value as a secret. */
  isKnown(value: string): boolean;
}

const MIN_TOKEN_CHARS = 6;
const MIN_WEAK_CHARS = 16;

const isMixed = (value: string) => /\d/.test(value) && /[a-z]/i.test(value);

function judgePassword({ name, value, syntax }: Named, setting: Setting): Reach | undefined {
  // A shell's PWD is its folder.
  if (isLocation(value) && (setting !== 'request' || /pwd$/i.test(name)) && !value.includes('@')) return undefined;
  if (/^(old)?pwd$/i.test(name) && value.startsWith('/')) return undefined;
  const isPassword =
    syntax === 'loose'
      ? isMixed(value) && value.length >= MIN_TOKEN_CHARS
      : syntax !== 'field' || setting === 'request' || (value.length >= 4 && !isMessage(value));
  if (!isPassword) return undefined;
  // We only guess that this is a password, so it must be unmistakable before it is masked elsewhere.
  return !/^\d+$/.test(value) && (setting === 'request' || isDistinctive(value)) ? reachOf(value) : 'named';
}

function judgeToken({ value, syntax }: Named, setting: Setting): Reach | undefined {
  if (syntax === 'loose')
    return isDistinctive(value) && (isMixed(value) || /^[A-Za-z_-]{20,}$/.test(value)) ? 'anywhere' : undefined;
  if (isDistinctive(value)) return /^\d{1,15}$/.test(value) ? 'named' : 'anywhere';
  if (value.length < MIN_TOKEN_CHARS || isLocation(value)) return undefined;
  if (syntax === 'field' && (setting === 'text' || /\s/.test(value) || isMessage(value))) return undefined;
  return setting !== 'text' && value.length >= 12 && !/\s/.test(value) ? 'word' : 'named';
}

function isWeakCredential({ name, value, syntax }: Named, setting: Setting): boolean {
  if (value.length < MIN_WEAK_CHARS || !isDistinctive(value)) return false;
  const words = wordsOf(name);
  const isSession = /(sess(ion)? ?(id)?|sid|srf|auth)$/.test(words);
  if (syntax === 'parameter') return isSession ? isMixed(value) : looksGenerated(value);
  // Logs are full of the sessions of analytics and of our own terminals.
  if (isSession && !words.endsWith('auth')) return setting !== 'text' && isMixed(value);
  if (words === 'code') return false;
  // Lists and navigators have keys too, which are ids or begin with a name.
  if (words === 'key') return syntax !== 'loose' && /^[A-Za-z\d_+/=]{24,}$/.test(value) && looksGenerated(value);
  return syntax === 'variable' || name === name.toUpperCase()
    ? isMixed(value) || looksGenerated(value)
    : looksGenerated(value) && !isUuid(value);
}

/** How far a named value should be masked, or undefined when it is no credential. */
export function judge(
  named: Named,
  { setting, isKnown }: Search,
  sensitivity: Sensitivity | undefined = sensitivityOf(named.name),
): Reach | undefined {
  const { value, syntax } = named;
  if (!sensitivity || value.includes('[secret:')) return undefined;
  // A field named `key` or `code` holds the names of things.
  if (isKnown(value) && (sensitivity !== 'weak' || /code$/i.test(named.name))) return 'named';
  const isSentPassword = sensitivity === 'password' && setting === 'request' && /^[[{<$%]/.test(value);
  if (isPlaceholder(value) && !isSentPassword) return undefined;
  switch (sensitivity) {
    case 'pin':
      if (/^\d{3,12}$/.test(value)) return syntax === 'loose' && value.length < 4 ? undefined : 'named';
      return setting === 'request' && syntax !== 'loose' && !isMessage(value) ? 'named' : undefined;
    case 'password':
      return judgePassword(named, setting);
    case 'token':
      return judgeToken(named, setting);
    case 'weak':
      return isWeakCredential(named, setting) ? 'anywhere' : undefined;
    case 'hint':
      return undefined;
  }
}

/** The finding, if any, for a text that is one named value and nothing else. */
export function judgeWhole(named: Named, search: Search, sensitivity?: Sensitivity): Finding[] {
  const reach = judge(named, search, sensitivity);
  return reach ? [{ start: 0, end: named.value.length, name: named.name, value: named.value, reach }] : [];
}
