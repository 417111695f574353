import path from 'node:path';
import { z } from 'zod';
import {
  describeCondition,
  describeTarget,
  isActive,
  type DeviceMocks,
  type MockRule,
  type NetworkCondition,
} from '../../../../shared/network/mock.ts';
import { matches } from '../../../../shared/network/match.ts';
import { hasMarker } from '../../../../shared/network/secret.ts';
import type { App } from '../../../apps/app.ts';
import { ruleLine, waitingNote } from '../format.ts';
import { withoutRealSecrets } from '../made-up.ts';
import { loadMocks, saveMocks } from '../mock-file.ts';
import { checkMock, JSON_FIELDS, mockFields, type MockInput } from '../mock-spec.ts';
import { expandHome } from '../../../base/paths.ts';
import { plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { findMock } from './edit-mocks.ts';
import { device } from '../../../calls/common-arguments.ts';
import { step } from '../../../calls/flow-steps.ts';

const DEFAULT_FILE = '.appglass/mocks.json';

/** What an action did. `shadow` is an earlier rule that wins over the new one. */
type Done =
  | { action: 'add'; rules: MockRule[]; shadow?: MockRule }
  | { action: 'list'; devices: (DeviceMocks & { label?: string })[] }
  | { action: 'remove'; rule: MockRule }
  | { action: 'clear'; count: number; condition?: NetworkCondition }
  | { action: 'save' | 'load'; file: string; rules: MockRule[] };

/** A file holds no real credential, so a rule that had one comes back with its handle as plain text. */
function handleNotes(rules: MockRule[]): string[] {
  const ids = rules.filter(({ spec }) => hasMarker(JSON.stringify(spec))).map(({ id }) => id);
  return ids.length
    ? [`note ${ids.join(', ')}: the file has [secret:…] for a credential, and that is loaded as plain text.`]
    : [];
}

/** A relative path starts at the caller's folder, or else at the app's project. */
function fileOf(given: string | undefined, { app, caller }: ToolContext): string {
  const base = caller.cwd ?? app().can('debugger')?.symbolicator?.projectRoot;
  const file = expandHome(given || DEFAULT_FILE);
  if (base ?? path.isAbsolute(file)) return path.resolve(base ?? '', file);
  throw badArguments("The project's folder is not known.", 'Give an absolute `path`.');
}

async function add(input: MockInput, context: ToolContext): Promise<Done> {
  const { app, mocks, network, timeline, caller, callId, call } = context;
  const earlier = mocks.of(app()).rules.filter((rule) => isActive(rule) && !rule.spec.times);
  const added = await mocks.add(app(), [input], caller.name, call);
  network.writtenMocks.put({ id: callId, args: input }, JSON.stringify(input).length);
  const spec = checkMock(input);
  const seen = timeline.list('request', { app: app().id }).findLast((request) => matches(spec, request));
  const shadow = earlier.find(
    (rule) => describeTarget(rule.spec) === describeTarget(spec) || (seen && matches(rule.spec, seen)),
  );
  return { action: 'add', rules: added, shadow };
}

function list(apps: App[], { mocks }: ToolContext): Done {
  const onePerDevice = [...new Map(apps.map((app) => [app.deviceId ?? app.id, app])).values()];
  const devices = onePerDevice.map((app) => ({ ...mocks.of(app), label: apps.length > 1 ? app.label : undefined }));
  return { action: 'list', devices };
}

async function remove(id: string | undefined, apps: App[], { mocks, call }: ToolContext): Promise<Done> {
  if (!id) throw badArguments('Removing a mock needs its `id`.', 'Action "list" names them, and "clear" removes all.');
  const { app, rule } = findMock(id, apps, mocks);
  await mocks.remove(app, [rule.id], call);
  return { action: 'remove', rule };
}

async function clear(apps: App[], { mocks, call }: ToolContext): Promise<Done> {
  let count = 0;
  for (const app of apps) {
    const ids = mocks.of(app).rules.map(({ id }) => id);
    count += (await mocks.remove(app, ids, call)).length;
  }
  return { action: 'clear', count, condition: apps.map((app) => mocks.of(app).condition).find(Boolean) };
}

async function save(
  file: string,
  overwrite: boolean | undefined,
  { app, mocks, network, config }: ToolContext,
): Promise<Done> {
  const { rules } = mocks.of(app());
  if (!rules.length) throw badArguments(`${app().label} has no mocks to save.`, 'Add some first.');
  const saved = rules.map((rule) => ({ ...rule, spec: withoutRealSecrets(rule.spec, network.stores) }));
  const written = saved.map(({ spec, enabled }) => ({ ...spec, ...(!enabled && { enabled }) }));
  await saveMocks(file, written, { home: config.home, overwrite });
  return { action: 'save', file, rules: saved };
}

/** A rule that the device already has gives way to the file's, so that loading twice adds nothing. */
async function load(file: string, { app, mocks, caller, call }: ToolContext): Promise<Done> {
  const loaded = await loadMocks(file);
  const specs = loaded.map((mock) => JSON.stringify(checkMock(mock)));
  const replacing = mocks.of(app()).rules.filter(({ spec }) => specs.includes(JSON.stringify(spec)));
  return { action: 'load', file, rules: await mocks.add(app(), loaded, caller.name, call, { replacing }) };
}

function deviceLines({ rules, condition, label }: DeviceMocks & { label?: string }): string[] {
  const lines = [
    ...rules.map(ruleLine),
    ...(condition ? [`network is simulated as ${describeCondition(condition)}`] : []),
  ];
  return lines.length && label ? [`${label}:`, ...lines] : lines;
}

function linesOf(done: Done, { app }: ToolContext): string[] {
  switch (done.action) {
    case 'add':
      return [
        ...done.rules.map((rule) => `Added ${ruleLine(rule)}`),
        ...(done.shadow
          ? [`note ${done.shadow.id} comes first and wins where both match; remove it to reach this one.`]
          : []),
        ...waitingNote(app()),
      ];
    case 'list': {
      const lines = done.devices.flatMap(deviceLines);
      return lines.length ? lines : ['No mocks.'];
    }
    case 'remove':
      return [`Removed ${ruleLine(done.rule)}`];
    case 'clear':
      return [
        `Removed ${plural(done.count, 'mock')}.`,
        ...(done.condition
          ? [`note The network is still ${describeCondition(done.condition)}; network_condition ends that.`]
          : []),
      ];
    case 'save':
      return [`Saved ${plural(done.rules.length, 'mock')} to ${done.file}`, ...handleNotes(done.rules)];
    case 'load':
      return [
        `Loaded ${plural(done.rules.length, 'mock')} from ${done.file}`,
        ...done.rules.map(ruleLine),
        ...handleNotes(done.rules),
        ...waitingNote(app()),
      ];
  }
}

export const networkMock = defineTool({
  name: 'network_mock',
  group: 'network',
  description:
    "Answer, fail, delay or tamper with the app's requests. The first matching rule wins. Rules survive reloads: clear them when done.",
  effect: 'change',
  effectOf: ({ action }) => (action === 'list' ? 'read' : 'change'),
  listed: true,
  keepsDigits: JSON_FIELDS,
  openWorld: false,
  input: z.strictObject({
    action: z.enum(['add', 'list', 'remove', 'clear', 'save', 'load']),
    id: z.string().optional(),
    ...mockFields,
    path: z.string().optional().describe('File to save or load'),
    overwrite: z.boolean().optional(),
    device,
  }),
  record({ action, id, path: _path, overwrite: _overwrite, device: _device, ...rule }, { mocks, facts }) {
    if (action === 'add') {
      mocks.set(facts.mockId ?? '', step('mock', rule));
      return [step('mock', rule)];
    }
    if (action === 'clear') mocks.clear();
    else if (action !== 'remove' || !mocks.delete(id ?? '')) return [];
    // A flow's mocks have no ids, so those that stay are added again.
    return [step('clearMocks'), ...mocks.values()];
  },
  run(input, context): Done | Promise<Done> {
    const chosen = () => context.apps.covered(context.caller, input.device);
    const actions = {
      add: () => add(input, context),
      list: () => list(chosen(), context),
      remove: () => remove(input.id, chosen(), context),
      clear: () => clear(chosen(), context),
      save: () => save(fileOf(input.path, context), input.overwrite, context),
      load: () => load(fileOf(input.path, context), context),
    };
    return actions[input.action]();
  },
  present: (done, _input, context) => ({
    text: linesOf(done, context).join('\n'),
    facts: done.action === 'add' ? { mockId: done.rules[0]?.id } : undefined,
  }),
});
