import { emptyObject, type MethodSpec, type ViewSpec } from '../manifest.ts';
import type { PackageSources } from './package-sources.ts';
import { constantsIn, stringOf, type Source } from './source.ts';

const GET_NAME = /\bgetName\(\)[^={;]*(?:=|\{\s*return)\s*([^;\n}]+)/;
const PARENT = /\bclass\s+\w+[^{]*?(?:\bextends\s+|(?:\)|\w)\s*:\s*(?=[\w.]+(?:<[^(]*>)?\())([\w.]+)(?![^({]*\)\s*:)/;
const METHOD = /@ReactMethod\b(?:\s*\([^)]*\))?(?:\s*@[\w.]+(?:\([^)]*\))?)*([^({]*?)(\w+)`?\s*\(/g;
const MAX_PARENTS = 4;

/** A class, and those of the package that it extends. */
function lineage(source: Source, all: Source[], depth = 0): Source[] {
  const name = PARENT.exec(source.code)?.[1]?.split('.').at(-1);
  const parents = depth < MAX_PARENTS ? all.filter((other) => other.name === name && other !== source) : [];
  return [source, ...parents.flatMap((parent) => lineage(parent, all, depth + 1))];
}

/** What `getName()` answers. A base class may build that around a word that each subclass passes to it. */
function nameOf([own, ...parents]: Source[], all: Source[]): string | undefined {
  const source = [own!, ...parents].find(({ code }) => GET_NAME.test(code));
  if (!source) return stringOf(/@ReactModule\(\s*name\s*=\s*([^,)]+)/.exec(own!.text)?.[1], own!, all);
  const passed = source === own ? undefined : /\bsuper\([^;]*,([^,;]+)\);/.exec(own!.text)?.[1];
  const terms = GET_NAME.exec(source.text)?.[1]?.split('+') ?? [];
  const words = terms.map((term) => stringOf(term, source, all) ?? stringOf(passed, own!, all));
  return words.includes(undefined) ? undefined : words.join('');
}

function methodsOf(source: Source, { results }: PackageSources): [string, MethodSpec][] {
  return [...source.code.matchAll(METHOD)].map((match) => {
    const [whole, modifiers = '', name = ''] = match;
    const open = match.index + whole.length - 1;
    if (/\bPromise\b/.test(source.inside(open))) return [name, { isAsync: true, gives: results.of(name) }];
    if (/\bCallback\b/.test(source.inside(open))) return [name, { isAsync: false, gives: results.ofCallback(name) }];
    const isBlocking = /isBlockingSynchronousMethod\s*=\s*true/.test(whole);
    const isVoid =
      /\bvoid\b/.test(modifiers) || (/\bfun\b/.test(modifiers) && /^\s*\{/.test(source.code.slice(source.after(open))));
    return [name, { isAsync: false, gives: isBlocking && !isVoid ? 'value' : 'nothing' }];
  });
}

function constantsOf(source: Source, all: Source[]) {
  const found = /\bget(?:TypedExported)?Constants\(\)[^{;]*\{/.exec(source.code);
  return found ? constantsIn(source.inside(found.index + found[0].length - 1), source, all) : {};
}

function propsOf(source: Source, all: Source[]): ViewSpec['props'] {
  const props = [...source.code.matchAll(/@ReactProp(?:Group)?\s*\(/g)].flatMap((match) => {
    const settings = source.inside(match.index + match[0].length - 1);
    const names = /names\s*=\s*[[{]([^\]}]*)/.exec(settings)?.[1]?.split(',') ?? [
      /name\s*=([^,]+)/.exec(settings)?.[1],
    ];
    const type = /customType\s*=\s*"(\w+)"/.exec(settings)?.[1] ?? 'mixed';
    return names.map((name) => [stringOf(name, source, all), type]).filter(([name]) => name);
  });
  return Object.fromEntries(props) as ViewSpec['props'];
}

/** Modules and view managers in the old style, which say what they have by annotations. */
export function readReactMethods(sources: PackageSources): void {
  const { android, declared } = sources;
  const candidates = android.filter(({ raw }) => /@React(Method|Prop|Module)|\bgetName\(\)|ViewManager\b/.test(raw));
  let events: string[] | undefined;
  for (const source of candidates) {
    let classes = lineage(source, candidates);
    if (source.code.includes('@ReactMethod') && !classes.some(({ code }) => GET_NAME.test(code)))
      classes = lineage(source, [...candidates, ...sources.inherited()]);
    const has = (pattern: RegExp) => classes.some(({ code }) => pattern.test(code));
    const isView = has(/@ReactProp|\bcreateViewInstance\(/);
    if (!isView && !has(/@ReactMethod|\b(ReactContextBaseJavaModule|BaseJavaModule)\s*[({i]|[ :]Native\w+Spec\s*[({i]/))
      continue;
    const name = nameOf(classes, android);
    if (!name) continue;
    if (isView) {
      // Events are declared in too many ways to tell which view has which.
      events ??= [...new Set(android.flatMap(({ raw }) => raw.match(/(?<=")on[A-Z]\w+(?=")/g) ?? []))];
      const view = (declared.views[name] ??= { props: {}, events });
      for (const each of classes) Object.assign(view.props, propsOf(each, android));
      continue;
    }
    const module = (declared.modules[name] ??= emptyObject());
    for (const each of classes.toReversed()) {
      Object.assign(module.methods, Object.fromEntries(methodsOf(each, sources)));
      Object.assign(module.constants, constantsOf(each, android));
    }
  }
}
