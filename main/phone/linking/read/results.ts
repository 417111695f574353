import path from 'node:path';
import type { Inputs } from '../inputs.ts';
import { Source } from './source.ts';

const FOR_ANDROID = /^(?!.*\.(web|ios|windows|macos|test|spec)\.).*\.(tsx?|js)$/;
const ROOTS = ['src', 'lib', 'build', 'dist', 'js'];
/** How far from a name its receiver and its type are looked for. */
const REACH = 200;
const RESULT_TYPE = /^\s*(?::|=>)\s*(?:Promise<\s*(\w+)\s*>|(\w+)\b(?!\s*[|<[])|\S)/;
const RECEIVER = /(?:await\s+|void\s+)?(?:[\w$]+(?:\(\))?\s*[?!]?\.\s*)+$/;

type Evidence = 'declaredVoid' | 'declaredValue' | 'dropped' | 'assigned' | 'passedOn';

function evidenceAt(source: Source, start: number, open: number): Evidence | undefined {
  const before = source.code.slice(Math.max(0, start - REACH), start);
  const end = source.after(open);
  const after = source.code.slice(end, end + REACH);
  if (/\.\s*$/.test(before)) {
    const context = before.slice(0, RECEIVER.exec(before)?.index);
    if (/[^=!<>]=\s*$/.test(context) || /^\s*\.then\(\s*(?!\(\))/.test(after)) return 'assigned';
    return /(^|[;{}]|\)[ \t]*\r?\n)\s*$/.test(context) ? 'dropped' : 'passedOn';
  }
  const [found, promised, direct] = RESULT_TYPE.exec(after) ?? [];
  const type = promised ?? direct ?? '';
  if (!found || type === 'any') return undefined;
  return /^(void|undefined|null)$/.test(type) ? 'declaredVoid' : 'declaredValue';
}

function scripts(folder: string, inputs: Inputs): Source[] {
  const root = ROOTS.find((name) => inputs.exists(path.join(folder, name)));
  const beside = inputs.entries(folder).filter((entry) => entry.isFile() && FOR_ANDROID.test(entry.name));
  const files = [
    ...(root ? inputs.files(path.join(folder, root), FOR_ANDROID) : []),
    ...beside.map(({ name }) => path.join(folder, name)),
  ];
  return files.map((file) => new Source(file, inputs.text(file)));
}

/**
 * Kotlin infers what a lambda returns, and an old-style module's promise has no type. The package's own JavaScript
 * knows: by never using the result, or by the types that it declares under that name. In doubt there is a value.
 */
export function readResults(folder: string, inputs: Inputs): (method: string) => 'nothing' | 'value' {
  let sources: Source[] | undefined;
  return (method) => {
    const mention = new RegExp(String.raw`\b${method.replace(/\W/g, '\\$&')}\??(?:\s*:\s*|\.)?\(`, 'g');
    const evidence = new Set<Evidence | undefined>();
    for (const source of (sources ??= scripts(folder, inputs)).filter(({ raw }) => raw.includes(method)))
      for (const { index, 0: text } of source.code.matchAll(mention))
        try {
          evidence.add(evidenceAt(source, index, index + text.length - 1));
        } catch {
          // A regular expression or JSX text can unbalance the brackets. That mention then says nothing.
        }
    if (evidence.has('assigned')) return 'value';
    const isUnused = evidence.has('dropped') && !evidence.has('passedOn');
    return isUnused || (evidence.has('declaredVoid') && !evidence.has('declaredValue')) ? 'nothing' : 'value';
  };
}
