import { createRequire } from 'node:module';
import path from 'node:path';
import { emptyObject, type MethodSpec } from '../manifest.ts';
import { locate, type PackageJson } from '../packages.ts';
import type { PackageSources } from './package-sources.ts';
import type { Results } from './results.ts';

interface TypeAnnotation {
  type: string;
  typeAnnotation?: TypeAnnotation;
  returnTypeAnnotation?: TypeAnnotation;
  elementType?: TypeAnnotation;
  params?: { typeAnnotation: TypeAnnotation }[];
}

interface ModuleSchema {
  moduleName: string;
  excludedPlatforms?: string[];
  spec: { methods: { name: string; typeAnnotation: TypeAnnotation }[]; eventEmitters?: { name: string }[] };
}

interface Parser {
  parseString(text: string, file: string): { modules: Record<string, ModuleSchema> };
}

/** The names that codegen takes for specs. */
const SPEC_FILE = /^(Native[^.]+|[^.]+NativeComponent[^.]*)(\.android)?\.(tsx?|js)$/;
const VIEW_NAME = /\bcodegenNativeComponent<[^(]*\(\s*['"]([\w-]+)['"]([^]*)/;

/** The parsers of the project's own React Native, which understand exactly the specs that its build would. */
export function codegenParsers(project: string): (file: string) => Parser {
  const parsers = new Map<string, Parser>();
  return (file) => {
    const [language, name] = file.endsWith('.js') ? ['flow', 'FlowParser'] : ['typescript', 'TypeScriptParser'];
    if (!parsers.has(name)) {
      const codegen = locate('@react-native/codegen', locate('react-native', project) ?? project);
      if (!codegen) throw new Error('@react-native/codegen is not installed');
      const parser = path.join(codegen, 'lib', 'parsers', language, 'parser.js');
      const Class = (createRequire(parser)(parser) as Record<string, new () => Parser>)[name]!;
      parsers.set(name, new Class());
    }
    return parsers.get(name)!;
  };
}

const unwrap = (type?: TypeAnnotation) => (type?.type === 'NullableTypeAnnotation' ? type.typeAnnotation : type);

function methodOf(name: string, type: TypeAnnotation, text: string, results: Results): MethodSpec {
  const result = unwrap(unwrap(type)?.returnTypeAnnotation);
  const hasCallback = unwrap(type)?.params?.some(
    (param) => unwrap(param.typeAnnotation)?.type === 'FunctionTypeAnnotation',
  );
  if (result?.type === 'VoidTypeAnnotation')
    return { isAsync: false, gives: hasCallback ? results.ofCallback(name) : 'nothing' };
  if (result?.type !== 'PromiseTypeAnnotation') return { isAsync: false, gives: 'value' };
  // The schema also says void for a promise of any type that codegen has no word for.
  const promised = new RegExp(String.raw`\b${name}\b\??\s*[:(][^]*?Promise<\s*(\w+)\s*(>?)`).exec(text);
  const isVoid = /^(void|null|undefined)$/.test(promised?.[1] ?? '') && promised?.[2];
  return { isAsync: true, gives: isVoid && !/Object|Array/.test(result.elementType?.type ?? '') ? 'nothing' : 'value' };
}

/** TurboModules and Fabric views. A view's props need no reading, since Babel compiles its spec into the bundle. */
export function readCodegen(
  { folder, inputs, results, declared }: PackageSources,
  { codegenConfig }: PackageJson,
  parserFor: (file: string) => Parser,
): void {
  const roots = (codegenConfig?.libraries ?? [codegenConfig]).flatMap((library) => library?.jsSrcsDir ?? []);
  for (const file of roots.flatMap((root) => inputs.files(path.resolve(folder, root), SPEC_FILE))) {
    const text = inputs.text(file);
    const [, view, options = ''] = VIEW_NAME.exec(text) ?? [];
    if (view && !/excludedPlatforms:[^\]]*android/.test(options)) declared.views[view] ??= { props: {}, events: [] };
    if (view || !text.includes('extends TurboModule')) continue;
    for (const { moduleName, excludedPlatforms, spec } of parse(file, text, parserFor(file))) {
      // A module in C++ is excluded from both, and runs on both.
      if (excludedPlatforms?.includes('android') && !excludedPlatforms.includes('iOS')) continue;
      const { methods } = (declared.modules[moduleName] ??= emptyObject());
      for (const { name, typeAnnotation } of spec.methods)
        methods[name] = methodOf(name, typeAnnotation, text, results);
      for (const { name } of spec.eventEmitters ?? []) methods[name] = { isAsync: false, gives: 'event' };
    }
  }
}

function parse(file: string, text: string, parser: Parser): ModuleSchema[] {
  try {
    return Object.values(parser.parseString(text, file).modules);
  } catch (cause) {
    throw new Error(`${path.basename(file)}: ${(cause as Error).message.split('\n')[0]}`, { cause });
  }
}
