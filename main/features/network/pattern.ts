import { regexOf } from '../../../shared/network/match.ts';

/** One piece of a regular expression: an escape, a class, a group's opening, or a character; then its quantifier. */
const PIECE =
  /(\\(?:u[\da-f]{4}|x[\da-f]{2}|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|.)(?:([*+?]|\{\d+(?:,\d*)?\})\??)?/gis;
const URL_CHARACTERS = Array.from({ length: 95 }, (_, offset) => String.fromCharCode(32 + offset));
const MAX_OPEN_REPEATS = 2;
const MAX_BRANCHES = 256;

interface Piece {
  atom: string;
  repeats: boolean;
  optional: boolean;
}

function overlap(first: string, second: string): boolean {
  if (/^[()|]/.test(first) || /^[()|]/.test(second)) return true;
  const [a, b] = [first, second].map((atom) => new RegExp(`^${atom}$`, 'i'));
  return URL_CHARACTERS.some((character) => a?.test(character) && b?.test(character));
}

/** Counts the ways in which groups and optional pieces can be tried, and finds repeated groups that hold a choice. */
function branchingProblem(pieces: Piece[]): string | undefined {
  const groups = [{ earlier: 0, ways: 1, hasChoice: false }];
  for (const { atom, repeats, optional } of pieces) {
    const closed = atom === ')' ? groups.pop() : undefined;
    const group = groups.at(-1);
    if (!group) break;
    if (closed?.hasChoice && repeats) return 'it repeats a group that itself holds a repeat or a choice';
    if (atom.startsWith('(')) groups.push({ earlier: 0, ways: 1, hasChoice: false });
    else if (atom === '|') Object.assign(group, { earlier: group.earlier + group.ways, ways: 1, hasChoice: true });
    else {
      group.ways *= (closed ? closed.earlier + closed.ways : 1) + (optional && !repeats ? 1 : 0);
      group.hasChoice ||= repeats || optional || closed?.hasChoice === true;
      if (group.ways > MAX_BRANCHES) return 'it has too many optional parts';
    }
  }
  return undefined;
}

/** A repeat is open when the piece after it could match the same characters, so that the engine must try every split. */
function repeatProblem(pieces: Piece[]): string | undefined {
  let open = 0;
  for (const [at, { atom, repeats }] of pieces.entries()) {
    if (!repeats) continue;
    const later = pieces
      .slice(at + 1)
      .filter((piece) => !/^(\(|\\[bB]|\^)/.test(piece.atom) && (piece.atom !== ')' || piece.repeats));
    const required = later.findIndex(({ optional }) => !optional);
    const rivals = later.slice(0, required < 0 ? undefined : required + 1).filter((piece) => overlap(atom, piece.atom));
    if (rivals.some((piece) => piece.repeats)) return 'two repeats in a row match the same characters';
    // An expression is tried from every position, which makes a repeat at its very start cost as much as two.
    if (rivals.length)
      open += pieces.slice(0, at).every((piece) => piece.optional || piece.atom.startsWith('(')) ? 2 : 1;
  }
  return open > MAX_OPEN_REPEATS ? 'it has too many open-ended repeats such as .*' : undefined;
}

/** Why a URL pattern cannot be used. An expression runs on the app's own thread, in an engine that backtracks. */
export function patternProblem(pattern: string): string | undefined {
  const regex = regexOf(pattern);
  if (!regex) return undefined;
  try {
    new RegExp(regex.source, regex.flags);
  } catch (error) {
    return (error as Error).message;
  }
  const pieces = Array.from(regex.source.matchAll(PIECE), ([, atom = '', quantifier = '']) => ({
    atom,
    repeats:
      /^[*+{]/.test(quantifier) && !/^\{(0,)?1\}/.test(quantifier) && (atom === ')' || !/^\{\d+\}/.test(quantifier)),
    optional: /^([*?]|\{0)/.test(quantifier),
  }));
  const problem = pieces.some(({ atom }) => /^(\\[1-9k]|\(\?<?[=!])/.test(atom))
    ? 'it has a back-reference or a look-around'
    : (branchingProblem(pieces) ?? repeatProblem(pieces));
  return problem && `it could freeze the app, because ${problem}`;
}
