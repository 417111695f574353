import path from 'node:path';
import { emptyObject, type MethodSpec, type ObjectSpec } from '../manifest.ts';
import type { PackageSources } from './package-sources.ts';

const REGISTERED = /registerHybrid(Method|Getter)\("(\w+)", &\w+::(\w+)\)/g;
const CONSTRUCTOR =
  /registerHybridObjectConstructor\(\s*"(\w+)"[^]*?(?:return|using \w+ =) [^;]*?J?Hybrid(\w+?)(?:Spec\w*)?\b/g;

function methodOf(result: string): MethodSpec {
  const promised = /^std::shared_ptr<Promise<(.*)>>$/.exec(result)?.[1];
  const hybridType = /^std::shared_ptr<(?:[\w:]+::)?Hybrid(\w+)Spec>$/.exec(promised ?? result)?.[1];
  const plain = (promised ?? result) === 'void' ? 'nothing' : 'value';
  if (/^\w*(Listener|Subscription)\w*$/.test(result)) return { isAsync: false, gives: 'event' };
  return { isAsync: promised !== undefined, gives: hybridType ? { hybridType } : plain };
}

/** Nitro's hybrid objects, from the C++ that nitrogen generated for them. */
export function readNitro({ folder, inputs, declared }: PackageSources): void {
  const generated = path.join(folder, 'nitrogen', 'generated');
  const headerOf = (type: string) => path.join(generated, 'shared', 'c++', `Hybrid${type}Spec.hpp`);

  function addMembers(type: string, spec: ObjectSpec, seen = new Set<string>()): ObjectSpec {
    const header = inputs.text(headerOf(type));
    seen.add(type);
    for (const [, parent = ''] of header.matchAll(/public virtual (?:[\w:]+::)?Hybrid(\w+)Spec\b/g))
      if (!seen.has(parent)) addMembers(parent, spec, seen);
    for (const [, kind, name = '', member] of inputs.text(headerOf(type).replace(/hpp$/, 'cpp')).matchAll(REGISTERED)) {
      if (kind === 'Getter') spec.properties.push(name);
      else spec.methods[name] = methodOf(new RegExp(String.raw`virtual (.*?) ${member}\(`).exec(header)?.[1] ?? '');
    }
    return spec;
  }

  for (const header of inputs.files(path.dirname(headerOf('')), /^Hybrid\w+Spec\.hpp$/)) {
    const type = path.basename(header).slice('Hybrid'.length, -'Spec.hpp'.length);
    declared.hybridTypes[type] = addMembers(type, emptyObject());
  }
  for (const file of inputs.files(path.join(generated, 'android'), /OnLoad\.cpp$/))
    for (const [, name = '', type = ''] of inputs.text(file).matchAll(CONSTRUCTOR))
      declared.hybridObjects[name] = name in declared.hybridTypes ? name : type;
}
