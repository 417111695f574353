import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type Alias,
  type Node,
} from 'yaml';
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
    const documents = parseAllDocuments(text.replace(/\r\n?/g, '\n'), {
      lineCounter: this.#lines,
      prettyErrors: false,
      uniqueKeys: false,
      logLevel: 'silent',
    });
    for (const document of documents) {
      const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
      if (error) throw badFlow(this.#placeAt(error.pos[0]), `This is not valid YAML: ${error.message}.`, hintFor(text));
      const anchors = new Map<string, Node>();
      visit(document, {
        Node: (_key, node, ancestors) => {
          // Each level of a map adds the map and its pair.
          if (ancestors.length > 2 * LIMITS.yamlDepth) throw this.#tooDeep(node);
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
    if (++this.#values > LIMITS.yamlValues)
      throw badFlow(
        this.placeOf(node),
        `The file holds more than ${LIMITS.yamlValues} values.`,
        'Split it, or use fewer aliases.',
      );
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
    if (path.length > LIMITS.yamlDepth) throw this.#tooDeep(given);
    const node = this.resolve(given);
    if (isSeq(node)) return node.items.map((item, index) => this.toData(item, isTyped, [...path, String(index)]));
    if (!isMap(node)) return !isScalar(node) || isEmpty(node) ? undefined : isTyped(path) ? node.value : node.source;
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

  #tooDeep(node: unknown) {
    return badFlow(
      this.placeOf(node),
      `Values are nested more than ${LIMITS.yamlDepth} deep.`,
      'Flatten them, and make sure that no alias contains itself.',
    );
  }
}

const isEmpty = (node: Node) => isScalar(node) && node.type === 'PLAIN' && !node.source;
