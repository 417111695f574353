import path from 'node:path';
import type { Inputs } from '../inputs.ts';
import { Source } from './source.ts';

const FOR_ANDROID = /^(?!.*\.(web|ios|windows|macos|test|spec)\.).*\.(tsx?|js)$/;
const CALL_OR_SIGNATURE = /(\.\s*)?\b(\w+)\??(?:\s*:\s*|\.)?\(/g;
const RESULT_TYPE = /^\s*(?::|=>)\s*(?:Promise<\s*(\w+)\s*>|(\w+)(?!\s*[|<[])|\S)/;
const LOOK_BACK = 200;
/** What stands before a call whose result is dropped: the end of a statement, and then only the receiver. */
const DROPPED = /(?:^|[;{}]|\)\n)\s*(?:await\s+|void\s+)?[\w$]+(?:(?:\(\))?\s*[?!]?\.\w+)*(?:\(\))?\s*[?!]?$/;

/**
 * Kotlin infers what a lambda returns, and an old-style module's promise has no type. The package's own JavaScript
 * knows: by the types that it declares under that name, or else by never using the result.
 */
export function readResults(folder: string, inputs: Inputs): (method: string) => 'nothing' | 'value' {
  let sources: Source[] | undefined;
  const declared = new Map<string, boolean>();
  const dropped = new Map<string, boolean>();

  function load(): Source[] {
    const roots = ['src', 'lib', 'build', 'dist', 'js'].map((name) => inputs.files(path.join(folder, name), FOR_ANDROID));
    const beside = inputs.entries(folder).flatMap((entry) => (entry.isFile() && FOR_ANDROID.test(entry.name) ? entry.name : []));
    const files = [...(roots.find((root) => root.length) ?? []), ...beside.map((name) => path.join(folder, name))];
    return files.map((file) => new Source(file, inputs.text(file)));
  }

  function scan(source: Source): void {
    const { code } = source;
    const opened: RegExpExecArray[] = [];
    const named = new Map([...code.matchAll(CALL_OR_SIGNATURE)].map((match) => [match.index + match[0].length - 1, match]));
    for (const bracket of code.matchAll(/[()]/g)) {
      if (bracket[0] === '(') {
        opened.push(bracket);
        continue;
      }
      const match = named.get(opened.pop()?.index ?? -1);
      const [, dot, name] = match ?? [];
      if (!match || !name) continue;
      const rest = code.slice(bracket.index + 1, bracket.index + LOOK_BACK);
      if (dot) {
        const isDropped = DROPPED.test(code.slice(Math.max(0, match.index - LOOK_BACK), match.index)) && !/^\s*\.then/.test(rest);
        dropped.set(name, (dropped.get(name) ?? true) && isDropped);
        continue;
      }
      const [found, promised, direct] = RESULT_TYPE.exec(rest) ?? [];
      const type = promised ?? direct ?? '';
      if (found && type !== 'any') declared.set(name, (declared.get(name) ?? true) && /^(void|undefined|null)$/.test(type));
    }
  }

  return (method) => {
    if (!sources) (sources = load()).forEach(scan);
    return dropped.get(method) || declared.get(method) ? 'nothing' : 'value';
  };
}
