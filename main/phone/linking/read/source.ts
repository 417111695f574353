import path from 'node:path';
import type { Literal } from '../manifest.ts';

/** Comments and strings, which Java, Kotlin, C++ and TypeScript write much alike. */
const NOT_CODE =
  /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;
const MAX_REFERENCES = 5;

const blank = (text: string) => ' '.repeat(text.length);
const isComment = (text: string) => text.startsWith('/');

/** A source file that is scanned, not parsed: no parser of Kotlin or Java would start as fast as this finishes. */
export class Source {
  #text?: string;
  #code?: string;

  constructor(
    readonly file: string,
    readonly raw: string,
  ) {}

  /** The file's name, which is as a rule that of its class. */
  get name(): string {
    return path.parse(this.file).name;
  }

  /** With blanks for the comments. */
  get text(): string {
    return (this.#text ??= this.raw.replace(NOT_CODE, (found) => (isComment(found) ? blank(found) : found)));
  }

  /** With blanks for the strings too. Positions are the same in all three forms. */
  get code(): string {
    return (this.#code ??= this.raw.replace(NOT_CODE, blank));
  }

  /** The position just after the bracket that closes the one at `open`. */
  after(open: number): number {
    const { code } = this;
    const [opening, closing] = code[open] === '{' ? '{}' : '()';
    for (let at = open, depth = 0; at < code.length; at++) {
      if (code[at] === opening) depth++;
      else if (code[at] === closing && --depth === 0) return at + 1;
    }
    const line = this.raw.slice(0, open).split('\n').length;
    throw new Error(`${path.basename(this.file)}:${line}: a bracket is not closed`);
  }

  inside(open: number): string {
    return this.text.slice(open + 1, this.after(open) - 1);
  }
}

export function literalOf(expression: string): Literal | undefined {
  const text = expression.trim();
  if (text === 'true' || text === 'false') return text === 'true';
  return /^-?\d+(\.\d+)?[LfF]?$/.test(text) ? parseFloat(text) : /^"([^"\\$]*)"$/.exec(text)?.[1];
}

/** The value of a literal, or of a constant such as `NAME` or `Impl.NAME` that one of a package's files defines. */
export function valueOf(expression: string, here: Source, all: Source[], depth = 0): Literal | undefined {
  const [, owner, name] = /^\s*(?:[\w.]*\.)??(?:(\w+)\.(?:Companion\.)?)?(\w+)\s*$/.exec(expression) ?? [];
  const literal = literalOf(expression);
  if (literal !== undefined || !name || depth > MAX_REFERENCES) return literal;
  const definition = new RegExp(String.raw`\b(?:val|final\s+\w+)\s+${name}\s*(?::\s*\w+\s*)?=\s*([^;\n]+)`);
  const declaresOwner = new RegExp(String.raw`\b(class|object|interface)\s+${owner}\b`);
  const others = all.filter(({ raw }) => raw.includes(name) && (!owner || declaresOwner.test(raw)));
  // A name in lower case that this file does not define is some local variable.
  for (const source of owner ? others : [here, ...(/^[A-Z]/.test(name) ? others : [])]) {
    const value = definition.exec(source.text)?.[1];
    if (value) return valueOf(value, source, all, depth + 1);
  }
  return undefined;
}

export function stringOf(expression: string | undefined, here: Source, all: Source[]): string | undefined {
  const value = valueOf(expression ?? '', here, all);
  return typeof value === 'string' ? value : undefined;
}

/** The pairs of a map that is built with `put("key", value)`, `"key" to value` or `map["key"] = value`. */
export function constantsIn(body: string, here: Source, all: Source[]): Record<string, Literal> {
  const TERM = String.raw`("[^"\n]*"|-?[\w.]+)`;
  const pairs = new RegExp(
    String.raw`(?:\bput\w*\(\s*${TERM}\s*,|${TERM}\s+to\s|\[${TERM}\]\s*=)\s*${TERM}(?=[ \t]*[,;)\r\n}]|$)`,
    'g',
  );
  const values = new Map<string, Literal | undefined>();
  for (const [, put, to, indexed, value = ''] of body.matchAll(pairs)) {
    const key = stringOf(put ?? to ?? indexed, here, all);
    // A key that is set twice depends on some condition.
    if (key) values.set(key, values.has(key) ? undefined : valueOf(value, here, all));
  }
  return Object.fromEntries([...values].filter((pair): pair is [string, Literal] => pair[1] !== undefined));
}
