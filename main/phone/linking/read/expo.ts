import path from 'node:path';
import { emptyObject, type ExpoModuleSpec, type MethodSpec, type ViewSpec } from '../manifest.ts';
import type { PackageSources } from './package-sources.ts';
import { constantsIn, literalOf, stringOf, type Source } from './source.ts';

/** One use of a word of Expo's Kotlin DSL, such as `Function<Int>("name") { … }`. */
interface Use {
  word: string;
  type: string;
  args: string;
  body: string;
  start: number;
  end: number;
}

const WORDS =
  /\b(Name|(?:Static)?(?:Async)?Function|Constants?|Property|Class|\w*View)\b(?:<([^(){}\n]*)>)?(?=\s*[({])/g;
const DEFINITION = /\bModuleDefinition\s*\{/;

function usesIn(source: Source): Use[] {
  const { code } = source;
  return [...code.matchAll(WORDS)].map(({ 0: whole, 1: word = '', 2: type = '', index: start }) => {
    let end = start + whole.length;
    const take = (opening: RegExp) => {
      const open = end + (opening.exec(code.slice(end, end + 80))?.[0].length ?? 0) - 1;
      if (open < end) return '';
      end = source.after(open);
      return source.inside(open);
    };
    return { word, type, args: take(/^\s*\(/), body: take(/^\s*(Coroutine\s*)?\{/), start, end };
  });
}

function methodOf({ word, type, body }: Use, name: string, { results }: PackageSources): MethodSpec {
  const isAsync = word.includes('Async');
  // The promise's first mention is its declaration.
  const uses = [...body.matchAll(/\bpromise\b(\.reject|\.resolve\(\s*\)|)/g)].slice(1);
  const resolvesNothing = body.includes('promise.resolve') && uses.every((match) => match[1]);
  const returnsUnit = (type === 'Unit' || /\bUnit\s*$/.test(body)) && !/:\s*Promise\b/.test(body);
  if (returnsUnit || resolvesNothing) return { isAsync, gives: 'nothing' };
  return { isAsync, gives: results.of(name) };
}

function readModule(
  source: Source,
  sources: PackageSources,
): { name: string; module: ExpoModuleSpec; hasView: boolean } {
  const { android } = sources;
  const definition = DEFINITION.exec(source.code)!;
  const [start, end] = [definition.index, source.after(definition.index + definition[0].length - 1)];
  const module: ExpoModuleSpec = { ...emptyObject(), classes: {}, viewMethods: {} };
  const found = { name: source.name, module, hasView: false };
  let scope: { end: number; owner?: ExpoModuleSpec['classes'][string] } | undefined;
  /** What lies in a function's body is its code, and declares nothing. */
  let bodyEnd = 0;
  for (const use of usesIn(source)) {
    if (use.start < bodyEnd) continue;
    const { word, args, body } = use;
    const isInDefinition = use.start > start && use.start < end;
    if (scope && use.start > scope.end) scope = undefined;
    // Outside the definition lie the extensions that several views share.
    const isOfView = scope ? !scope.owner : !isInDefinition && source.raw.includes('ViewDefinitionBuilder');
    const owner = scope?.owner ?? module;
    const name = stringOf(args.split(',')[0], source, android);
    if (word === 'Class' && isInDefinition) {
      const members = { ...emptyObject(), statics: {} };
      module.classes[name ?? /(\w+)::class/.exec(args)?.[1] ?? use.type] = members;
      scope = { end: use.end, owner: members };
    } else if (word.endsWith('View')) {
      if (scope || !isInDefinition) continue;
      found.hasView = true;
      scope = { end: use.end };
    } else {
      bodyEnd = use.end;
      if (word === 'Constants') Object.assign(owner.constants, constantsIn(args || body, source, android));
      if (!name) continue;
      const literal = literalOf(body);
      const methods = isOfView
        ? module.viewMethods
        : (word.startsWith('Static') && scope?.owner?.statics) || owner.methods;
      if (word.endsWith('Function')) methods[name] = methodOf(use, name, sources);
      else if (word === 'Name') found.name = scope || !isInDefinition ? found.name : name;
      else if (literal !== undefined) owner.constants[name] = literal;
      else if (word === 'Property') owner.properties.push(name);
    }
  }
  return found;
}

/** The props and events of all of a package's views, since extensions in any file may add to one. */
function readView({ android }: PackageSources): ViewSpec {
  const named = (word: string) =>
    android
      .filter(({ raw }) => raw.includes(word))
      .flatMap((source) =>
        [...source.code.matchAll(new RegExp(String.raw`\b${word}(?:Group)?(?:<[^(){}\n]*>)?\(`, 'g'))]
          .flatMap((match) => source.inside(match.index + match[0].length - 1).split(/,|\sto\s/))
          .flatMap((term) => stringOf(term, source, android) ?? []),
      );
  const dispatched = android.flatMap(({ raw }) => raw.match(/(?<=val )on\w+(?= by \w*Event)/g) ?? []);
  return {
    props: Object.fromEntries(named('Prop').map((prop) => [prop, 'mixed'])),
    events: [...new Set([...named('Events'), ...dispatched])].filter((event) => /^on[A-Z]/.test(event)),
  };
}

/** Expo modules, from the definitions in their Kotlin. */
export function readExpo(sources: PackageSources): void {
  const { folder, inputs, android, declared } = sources;
  const config = inputs.json<{ platforms?: string[] }>(path.join(folder, 'expo-module.config.json'));
  if (config?.platforms && !config.platforms.includes('android')) return;
  for (const source of android) {
    if (!DEFINITION.test(source.raw) || !DEFINITION.test(source.code)) continue;
    const { name, module, hasView } = readModule(source, sources);
    declared.expoModules[name] = module;
    if (hasView) declared.views[`ViewManagerAdapter_${name}`] = readView(sources);
  }
}
