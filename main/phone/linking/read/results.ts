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

function isInNewPromise(source: Source, at: number): boolean {
  const start = source.code.lastIndexOf('new Promise', at);
  return start >= 0 && source.after(source.code.indexOf('(', start)) > at;
}

/** What a package's own JavaScript tells of its native methods' results, where their native signatures do not. */
export class Results {
  #sources?: Source[];

  constructor(
    private readonly folder: string,
    private readonly inputs: Inputs,
  ) {}

  /**
   * Kotlin infers what a lambda returns, and an old-style module's promise has no type. There is no result if JS never
   * uses it, or declares none under that name. In doubt there is one.
   */
  of(method: string): 'nothing' | 'value' {
    const evidence = this.#ask(method, evidenceAt);
    if (evidence.has('assigned')) return 'value';
    const isUnused = evidence.has('dropped') && !evidence.has('passedOn');
    return isUnused || (evidence.has('declaredVoid') && !evidence.has('declaredValue')) ? 'nothing' : 'value';
  }

  /** A method that takes a callback. If JS always makes a promise of it, an error rejects that, and silence would hang it. */
  ofCallback(method: string): 'nothing' | 'value' {
    const isCall = (source: Source, start: number) => source.code[start - 1] === '.';
    const found = this.#ask(method, (source, start) =>
      isCall(source, start) ? isInNewPromise(source, start) : undefined,
    );
    return found.has(true) && !found.has(false) ? 'value' : 'nothing';
  }

  #ask<T>(method: string, read: (source: Source, start: number, open: number) => T): Set<T> {
    const mention = new RegExp(String.raw`\b${method.replace(/\W/g, '\\$&')}\??(?:\s*:\s*|\.)?\(`, 'g');
    const answers = new Set<T>();
    this.#sources ??= scripts(this.folder, this.inputs);
    for (const source of this.#sources.filter(({ raw }) => raw.includes(method)))
      for (const { index, 0: text } of source.code.matchAll(mention))
        try {
          answers.add(read(source, index, index + text.length - 1));
        } catch {
          // A regular expression or JSX text can unbalance the brackets. That mention then says nothing.
        }
    return answers;
  }
}
