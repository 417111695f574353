import { createContext, Script } from 'node:vm';
import { messageOf, ToolError } from '../base/errors.ts';
import { recordFault } from '../base/faults.ts';

export interface Pattern {
  test(text: string): boolean;
  /** Every matched text, in order. */
  matches(text: string): string[];
}

const REGEX_FORM = /^\/(.+)\/(?!.*(.).*\2)([gimsu]*)$/s;
const MAX_MATCH_MS = 250;

function literal(wanted: string): Pattern {
  return { test: (text) => text.includes(wanted), matches: (text) => text.split(wanted).slice(1).fill(wanted) };
}

/** A script's time limit is the only way to interrupt a match on this thread. */
function timeLimited(pattern: Pattern): Pattern {
  const script = new Script('work()');
  const context = createContext();
  const limit = <T>(work: () => T): T => {
    try {
      return script.runInContext(Object.assign(context, { work }), { timeout: MAX_MATCH_MS }) as T;
    } catch (cause) {
      throw new ToolError('slow_pattern', `The pattern took over ${MAX_MATCH_MS} ms on this output and was given up.`, {
        hint: 'Leave out lookarounds and backreferences: a pattern without them never backtracks.',
        cause,
      });
    }
  };
  return { test: (text) => limit(() => pattern.test(text)), matches: (text) => limit(() => pattern.matches(text)) };
}

function parseRegex(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, [...new Set(`${flags}gm`)].join(''));
  } catch (error) {
    throw new ToolError('bad_pattern', `${messageOf(error)}.`, {
      hint: 'Correct it, or leave out the slashes to wait for plain text.',
    });
  }
}

/** Plain text, or `/regex/flags`, in which `^` and `$` stand for the ends of a line. No pattern can hold up the engine. */
export async function compilePattern(pattern: string): Promise<Pattern> {
  const [, source, , flags = ''] = REGEX_FORM.exec(pattern) ?? [];
  if (source === undefined) return literal(pattern);
  const regex = parseRegex(source, flags);
  const { RE2JS, RE2JSException } = await import('re2js');
  try {
    const options =
      RE2JS.MULTILINE | (regex.ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) | (regex.dotAll ? RE2JS.DOTALL : 0);
    const linear = RE2JS.compile(RE2JS.translateRegExp(source), options);
    return {
      test: (text) => linear.test(text),
      matches(text) {
        const found: string[] = [];
        for (const matcher = linear.matcher(text); matcher.find();) found.push(matcher.group() ?? '');
        return found;
      },
    };
  } catch (error) {
    // RE2 has no lookarounds or backreferences.
    if (!(error instanceof RE2JSException)) recordFault(error);
    return timeLimited({ test: (text) => text.search(regex) >= 0, matches: (text) => text.match(regex) ?? [] });
  }
}
