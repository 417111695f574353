import {
  Composer,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
  type Alias,
  type CST,
  type Node,
  type Scalar,
  type YAMLError,
} from 'yaml';
import { toNumber } from '../../../../shared/exact-json.ts';
import { badFlow, LIMITS, type Place } from './flow.ts';

/** Decides by its path whether a plain scalar is a number, boolean or null, as in JSON, or stays the text that was typed. */
export type IsTyped = (path: string[]) => boolean;

const SYNTAX_HINT = 'Indent with spaces, and put quotes around text that holds ": " or " #" or starts with a symbol.';

function hintFor(text: string): string {
  if (/^```/m.test(text)) return 'Remove the Markdown fence around it.';
  return /:\u00a0|^ *-?\u00a0/m.test(text)
    ? 'It holds no-break spaces, as copied text does. Type ordinary ones.'
    : SYNTAX_HINT;
}

/** Valid YAML has only a few scalars, anchors and tags between two separators. */
const MAX_RUN = 100;
const STEP_KEYS = ['onFlowStart', 'onFlowComplete', 'repeat', 'retry', 'runFlow', 'commands'];

/** Whether a list within this token, which is still being read, can be one of steps. */
function leadsToSteps(token: CST.Token): boolean {
  if (token.type !== 'block-map') return token.type === 'document' || token.type === 'block-seq';
  const key = token.items.at(-1)?.key;
  return key?.type === 'scalar' && STEP_KEYS.includes(key.source);
}

export const tooManySteps = (place: Place): Error =>
  badFlow(place, `The flow has more than ${LIMITS.steps} steps, subflows included.`, 'Split it into several flows.');

const tooManyValues = (place: Place) =>
  badFlow(place, `The file holds more than ${LIMITS.yamlValues} values.`, 'Split it, or use fewer aliases.');

const tooDeep = (place: Place) =>
  badFlow(
    place,
    `Values are nested more than ${LIMITS.yamlDepth} deep.`,
    'Flatten them, and make sure that no alias contains itself.',
  );

/** A scalar as JSON. What YAML alone takes for a number, such as `01234`, `+49` or `0x1F`, stays the text that was typed. */
function toJsonValue({ value, source = '' }: Scalar): unknown {
  if (typeof value === 'number') return toNumber(source) ?? source;
  return value === null || (typeof value === 'boolean' && /^(true|false)$/i.test(source)) ? value : source;
}

/** One YAML file, read within our limits, that can say where each of its values is. */
export class YamlSource {
  readonly documents: Node[];
  readonly #lines = new LineCounter();
  readonly #targets = new Map<Alias, Node | undefined>();
  #values = 0;

  constructor(
    text: string,
    readonly file: string,
  ) {
    // Duplicate keys are found in `entries`: the library's own search is quadratic.
    const composer = new Composer({ uniqueKeys: false, logLevel: 'silent' });
    const documents = [...composer.compose(this.#parse(text.replace(/\r\n?/g, '\n')))];
    const [stray] = composer.streamInfo().errors;
    if (stray) throw this.#invalid(stray, text);
    for (const document of documents) {
      const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
      if (error) throw this.#invalid(error, text);
      const anchors = new Map<string, Node>();
      visit(document, {
        Node: (_key, node, ancestors) => {
          // Each level of a map adds the map and its pair.
          if (ancestors.length > 2 * LIMITS.yamlDepth) throw tooDeep(this.placeOf(node));
          if (isAlias(node)) this.#targets.set(node, anchors.get(node.source));
          else if (node.anchor) anchors.set(node.anchor, node);
        },
      });
    }
    this.documents = documents.flatMap(({ contents }) => (contents && !isEmpty(contents) ? contents : []));
  }

  placeOf(node: unknown): Place {
    return this.#placeAt((isNode(node) && node.range?.[0]) || 0);
  }

  /** What an alias stands for; any other node is itself. */
  resolve(node: unknown): unknown {
    if (++this.#values > LIMITS.yamlValues) throw tooManyValues(this.placeOf(node));
    if (!isAlias(node)) return node;
    const target = this.#targets.get(node);
    if (!target)
      throw badFlow(
        this.placeOf(node),
        `*${node.source} names no anchor.`,
        'Put quotes around text that starts with *.',
      );
    return target;
  }

  /** The pairs of a map, or undefined for any other node. */
  entries(node: unknown): Map<string, { key: unknown; value: unknown }> | undefined {
    const map = this.resolve(node);
    if (!isMap(map)) return undefined;
    const entries = new Map<string, { key: unknown; value: unknown }>();
    for (const { key, value } of map.items) {
      if (!isScalar(key)) throw badFlow(this.placeOf(key ?? map), 'A key must be plain text.', SYNTAX_HINT);
      const name = key.source ?? '';
      if (entries.has(name))
        throw badFlow(this.placeOf(key), `${name} is given twice.`, 'Remove one, or start a new step with "- ".');
      entries.set(name, { key, value });
    }
    return entries;
  }

  /** Scalars stay as they were typed, so that `007`, `1.50` and `no` are never read as something else. */
  toData(given: unknown, isTyped: IsTyped = () => false, path: string[] = []): unknown {
    if (path.length > LIMITS.yamlDepth) throw tooDeep(this.placeOf(given));
    const node = this.resolve(given);
    if (isSeq(node)) return node.items.map((item, index) => this.toData(item, isTyped, [...path, String(index)]));
    if (isScalar(node) && isTyped(path)) return toJsonValue(node);
    if (!isMap(node)) return !isScalar(node) || isEmpty(node) ? undefined : node.source;
    return Object.fromEntries(
      [...(this.entries(node) ?? [])].map(([name, { value }]) => [name, this.toData(value, isTyped, [...path, name])]),
    );
  }

  /** The line of the deepest key on `path` that exists. */
  placeWithin(node: unknown, path: PropertyKey[]): Place {
    const [name, ...rest] = path;
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.source === name) : undefined;
    if (!pair) return this.placeOf(node);
    return rest.length && isMap(pair.value) ? this.placeWithin(pair.value, rest) : this.placeOf(pair.key);
  }

  #placeAt(offset: number): Place {
    return { file: this.file, line: Math.max(1, this.#lines.linePos(offset).line) };
  }

  #invalid({ pos, message }: YAMLError, text: string): Error {
    return badFlow(this.#placeAt(pos[0]), `This is not valid YAML: ${message}.`, hintFor(text));
  }

  /** The file's syntax tree. It stops at the first limit that is passed, because building all of a large one takes seconds. */
  #parse(text: string): CST.Token[] {
    const parser = new Parser(this.#lines.addNewLine);
    const tokens: CST.Token[] = [];
    const here = () => this.#placeAt(parser.offset - 1);
    let [steps, entries, commas, run] = [0, 0, 0, 0];
    this.#lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(text)) {
      tokens.push(...parser.next(lexeme));
      if (lexeme === ',') [commas, run] = [commas + 1, 0];
      else if (/^([-:?]|---)$/.test(lexeme)) [entries, run] = [entries + 1, 0];
      else if (/^[^\s#[\]{}]/.test(lexeme)) run++;
      // What has been read holds an error, which the composer will name.
      if (run > MAX_RUN || tokens.at(-1)?.type === 'error') break;
      // Besides the collections, the stack holds the document and a scalar.
      if (parser.stack.length > LIMITS.yamlDepth + 3) throw tooDeep(here());
      if (lexeme === '-' && parser.stack.every(leadsToSteps) && ++steps > LIMITS.steps) throw tooManySteps(here());
      if (Math.max(entries, commas) > LIMITS.yamlValues) throw tooManyValues(here());
    }
    return [...tokens, ...parser.end()];
  }
}

const isEmpty = (node: Node) => isScalar(node) && node.type === 'PLAIN' && !node.source;
