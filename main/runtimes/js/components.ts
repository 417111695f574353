import type { ProbeApi } from '../../../shared/probe/api.ts';
import {
  ROUTE_SUFFIX,
  type ComponentDetails,
  type ComponentTarget,
  type DetailOptions,
} from '../../../shared/probe/components.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, plural, quote } from '../../base/text.ts';
import { MAX_TREE_NODES, type ComponentName, type ComponentsCapability, type InspectionScope } from '../components.ts';
import type { Runtime } from '../runtime.ts';
import { locateSources } from './component-sources.ts';
import type { DebuggerCapability } from './debugger.ts';
import type { Arguments } from './probe.ts';

/** Asks one context of the app, so that the answers of one inspection cannot come from two runs. */
export async function askerOf(js: DebuggerCapability, { call, answerTimeoutMs }: InspectionScope<unknown>) {
  const probe = await js.liveProbe(call);
  return <Name extends keyof ProbeApi>(method: Name, ...args: Arguments<Name>) =>
    probe.call(method, args, call, answerTimeoutMs);
}

/** React's components, as the probe finds them in the fiber tree. */
export const reactComponents = (runtime: Runtime & DebuggerCapability): ComponentsCapability => ({
  async tree({ hideInternals, maxDepth, includeProps, includeStyles }, scope) {
    const ask = await askerOf(runtime, scope);
    const [screen, tree] = await Promise.all([
      scope.readScreen(),
      ask('componentTree', {
        internals: !hideInternals,
        visibleOnly: false,
        maxDepth,
        maxNodes: MAX_TREE_NODES,
        props: includeProps,
        style: includeStyles ? 'all' : undefined,
      }),
    ]);
    return { framework: 'react', screen, ...tree };
  },

  async find({ matches, visibleOnly, summary, maxResults, includeLayout }, scope) {
    const ask = await askerOf(runtime, scope);
    const [{ shown, internal }, screen] = await Promise.all([ask('componentNames'), scope.readScreen()]);
    const written = shown.filter(matches);
    const names = written.length ? written : internal.filter(matches);
    const found = await ask('findComponents', names, {
      visibleOnly,
      limit: summary ? 0 : maxResults,
      style: includeLayout ? 'layout' : undefined,
    });
    const sources = await locateSources(runtime, found.matches, scope.call);
    return { framework: 'react', screen, ...found, names, areInLibraries: !written.length, knownNames: shown, sources };
  },

  async inspect(request, scope) {
    const { includeStyle, includeState, simplifyHooks, includeChildren, childrenDepth } = request;
    const options: DetailOptions = {
      props: true,
      style: includeStyle ? 'all' : undefined,
      hooks: includeState ? (simplifyHooks ? 'simple' : 'all') : undefined,
      childrenDepth: includeChildren ? childrenDepth : 0,
    };
    const [screen, component] = await Promise.all([scope.readScreen(), inspectNamed(request, options, runtime, scope)]);
    const sources = await locateSources(runtime, [component], scope.call);
    return { framework: 'react', screen, component, sources: sources.get(component) ?? {} };
  },
});

/** One component by name and index, or by ref. A miss names what is there. */
export async function inspectNamed(
  { componentName, index, ref }: ComponentName,
  options: DetailOptions,
  js: DebuggerCapability,
  scope: InspectionScope<unknown>,
): Promise<ComponentDetails> {
  const name = componentName?.trim().replace(/^<|\s*\/?>$/g, '');
  if (!name && ref === undefined)
    throw new ToolError('bad_arguments', 'No component was named.', { hint: 'Give componentName or ref.' });
  // `Row[2]` is how results write an index.
  const [, bare = name ?? '', written] = /^(.+)\[(\d+)\]$/.exec(name ?? '') ?? [];
  const target: ComponentTarget =
    ref === undefined
      ? { name: bare.replace(ROUTE_SUFFIX, ''), index: written ? Number(written) : (index ?? null) }
      : { key: scope.keyOf(ref), name };
  const ask = await askerOf(js, scope);
  const answer = await ask('inspectComponent', target, options);
  if ('found' in answer) return answer.found;
  if (ref !== undefined)
    throw scope.staleRef(name ? `${ref} is gone, or is not inside a ${name}.` : `${ref} is no longer shown.`);
  if (answer.count)
    throw new ToolError('not_found', `There ${answer.count === 1 ? 'is' : 'are'} only ${plural(answer.count, bare)}.`, {
      hint: `Use an index from 0 to ${answer.count - 1}.`,
    });
  const { shown, internal } = await ask('componentNames');
  const exact = internal.filter((known) => known.toLowerCase() === bare.toLowerCase());
  throw new ToolError(
    'not_found',
    `No ${quote(bare)} is mounted. Nearest: ${nearest(bare, [...shown, ...exact], 5).join(', ') || 'nothing is rendered'}.`,
    {
      hint: 'Use one of those, or search with find_components.',
    },
  );
}
