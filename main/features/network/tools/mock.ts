import path from 'node:path';
import { z } from 'zod';
import {
  describeCondition,
  describeEffect,
  describeTarget,
  isActive,
  isSpent,
  type MockRule,
} from '../../../../shared/network/mock.ts';
import { matches } from '../../../../shared/network/match.ts';
import { hasMarker } from '../../../../shared/network/secret.ts';
import type { App } from '../../../apps/app.ts';
import { oneLine } from '../format.ts';
import { loadMocks, saveMocks } from '../mock-file.ts';
import { checkMock, mockFields, type MockInput } from '../mock-spec.ts';
import { expandHome } from '../../../base/paths.ts';
import { plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { device, milliseconds } from '../../../calls/common-arguments.ts';
import { asPlainCall, step } from '../../../calls/flow-steps.ts';

const DEFAULT_FILE = '.appglass/mocks.json';

function ruleLine(rule: MockRule): string {
  const { id, spec, hits, enabled } = rule;
  const count = spec.times ? `${hits} of ${plural(spec.times, 'hit')}` : plural(hits, 'hit');
  return oneLine(
    `${id} ${describeTarget(spec)} -> ${describeEffect(spec)}  ${count}${enabled ? (isSpent(rule) ? ', used up' : '') : ', switched off'}`,
  );
}

/** A file holds no credential, so a rule that had one comes back with its handle as plain text. */
function handleNotes(rules: MockRule[]): string[] {
  const ids = rules.filter(({ spec }) => hasMarker(JSON.stringify(spec))).map(({ id }) => id);
  return ids.length
    ? [`note ${ids.join(', ')}: the file has [secret:…] for a credential, and that is loaded as plain text.`]
    : [];
}

const waitsFor = (app: App) =>
  app.js ? [] : [`note No app is live on ${app.deviceName}; this applies once one attaches.`];

/** A relative path starts at the caller's folder, or else at the app's project. */
function fileOf(given: string | undefined, { app, caller }: ToolContext): string {
  const base = caller.cwd ?? app().js?.symbolicator?.projectRoot;
  const file = expandHome(given || DEFAULT_FILE);
  if (base ?? path.isAbsolute(file)) return path.resolve(base ?? '', file);
  throw badArguments("The project's folder is not known.", 'Give an absolute `path`.');
}

async function add(input: MockInput, { app, mocks, timeline, caller, call }: ToolContext): Promise<string[]> {
  const earlier = mocks.of(app()).rules.filter((rule) => isActive(rule) && !rule.spec.times);
  const added = await mocks.add(app(), [input], caller.name, call);
  const spec = checkMock(input);
  const seen = timeline.list('request', { app: app().id }).findLast((request) => matches(spec, request));
  const shadow = earlier.find(
    (rule) => describeTarget(rule.spec) === describeTarget(spec) || (seen && matches(rule.spec, seen)),
  );
  return [
    ...added.map((rule) => `Added ${ruleLine(rule)}`),
    ...(shadow ? [`note ${shadow.id} comes first and wins where both match; remove it to reach this one.`] : []),
    ...waitsFor(app()),
  ];
}

function list(apps: App[], { mocks }: ToolContext): string[] {
  const lines = [...new Map(apps.map((app) => [app.deviceId ?? app.id, app])).values()].flatMap((app) => {
    const { rules, condition } = mocks.of(app);
    const own = [
      ...rules.map(ruleLine),
      ...(condition ? [`network is simulated as ${describeCondition(condition)}`] : []),
    ];
    return own.length && apps.length > 1 ? [`${app.label}:`, ...own] : own;
  });
  return lines.length ? lines : ['No mocks.'];
}

async function clear(apps: App[], { mocks, call }: ToolContext): Promise<string[]> {
  let count = 0;
  for (const app of apps) {
    const ids = mocks.of(app).rules.map(({ id }) => id);
    count += ids.length;
    if (ids.length) await mocks.remove(app, ids, call);
  }
  const condition = apps.map((app) => mocks.of(app).condition).find(Boolean);
  return [
    `Removed ${plural(count, 'mock')}.`,
    ...(condition ? [`note The network is still ${describeCondition(condition)}; network_condition ends that.`] : []),
  ];
}

export const networkMock = defineTool({
  name: 'network_mock',
  group: 'network',
  description:
    "Answer, fail, delay or tamper with the app's requests. The first matching rule wins. Rules survive reloads: clear them when done.",
  effect: 'change',
  effectOf: ({ action }) => (action === 'list' ? 'read' : 'change'),
  listed: true,
  input: z.strictObject({
    action: z.enum(['add', 'list', 'remove', 'clear', 'save', 'load']),
    id: z.string().optional(),
    ...mockFields,
    path: z.string().optional().describe('File to save or load'),
    device,
  }),
  record({ action, id, mode: _mode, device: _device, bodyReplace, ...rule }, { mocks, facts }) {
    if (action === 'add') {
      if (bodyReplace !== undefined) return undefined;
      mocks.set(facts.mockId ?? '', step('mock', rule));
      return [step('mock', rule)];
    }
    if (action === 'clear') mocks.clear();
    else if (action !== 'remove' || !mocks.delete(id ?? '')) return [];
    // A flow's mocks have no ids, so those that stay are added again.
    return [step('clearMocks'), ...mocks.values()];
  },
  async run(input, context) {
    const { app, apps, mocks, vault, caller, call } = context;
    const chosen = () => (input.device ? apps.match(input.device) : apps.list());
    const actions = {
      add: () => add(input, context),
      list: () => list(chosen(), context),
      clear: () => clear(chosen(), context),
      async remove() {
        if (!input.id)
          throw badArguments('Removing a mock needs its `id`.', 'Action "list" names them, and "clear" removes all.');
        const { app: owner, rule } = mocks.find(input.id);
        if (!chosen().some((one) => mocks.of(one).rules.includes(rule)))
          throw badArguments(`${rule.id} is a mock of ${owner.label}.`, 'Name that device, or none.');
        await mocks.remove(owner, [rule.id], call);
        return [`Removed ${ruleLine(rule)}`];
      },
      async save() {
        const [file, { rules }] = [fileOf(input.path, context), mocks.of(app())];
        if (!rules.length) throw badArguments(`${app().label} has no mocks to save.`, 'Add some first.');
        await saveMocks(file, rules, vault);
        return [`Saved ${plural(rules.length, 'mock')} to ${file}`, ...handleNotes(vault.redactData(rules))];
      },
      async load() {
        const file = fileOf(input.path, context);
        const loaded = await loadMocks(file);
        const specs = loaded.map((mock) => JSON.stringify(checkMock(mock)));
        const twins = mocks.of(app()).rules.filter(({ spec }) => specs.includes(JSON.stringify(spec)));
        const added = await mocks.add(app(), loaded, caller.name, call);
        await mocks.remove(
          app(),
          twins.map(({ id }) => id),
          call,
        );
        return [
          `Loaded ${plural(added.length, 'mock')} from ${file}`,
          ...added.map(ruleLine),
          ...handleNotes(added),
          ...waitsFor(app()),
        ];
      },
    };
    return (await actions[input.action]()).join('\n');
  },
});

async function describeNetInfo(app: App, isOffline: boolean, { call }: ToolContext): Promise<string> {
  const state = await app.js?.ask('readNetInfo', [], call).catch(() => undefined);
  if (state === undefined) return 'NetInfo could not be read.';
  if (state === null) return isOffline ? 'The app has not loaded NetInfo, so there was none to flip.' : '';
  if (!isOffline) return `NetInfo reports isConnected: ${state.isConnected}.`;
  return state.isConnected === false
    ? 'NetInfo now reports no connection.'
    : 'NetInfo could not be flipped and still reports a connection.';
}

export const networkCondition = defineTool({
  name: 'network_condition',
  group: 'network',
  description: 'Make the app offline (NetInfo too), slow or normal. Mocks stay.',
  effect: 'change',
  listed: true,
  input: z.strictObject({ mode: z.enum(['offline', 'slow', 'normal']), latencyMs: milliseconds.default(2000), device }),
  record: asPlainCall,
  async run({ mode, latencyMs }, context) {
    const { mocks, call } = context;
    const app = context.app();
    const wasOffline = mocks.of(app).condition?.mode === 'offline';
    await mocks.setCondition(app, mode === 'normal' ? undefined : { mode, latencyMs }, call);
    const effect = {
      offline:
        'fetch and XHR now fail, unless a mock answers. WebSockets and native requests such as images still go out.',
      slow: `fetch and XHR now wait ${latencyMs} ms before they go out.`,
      normal: 'requests go out as usual.',
    }[mode];
    const netInfo =
      app.js && (mode === 'offline' || wasOffline) ? await describeNetInfo(app, mode === 'offline', context) : '';
    const active = mocks.of(app).rules.filter(isActive);
    return [
      `${app.deviceName} is ${mode}: ${effect} ${netInfo}`.trim(),
      ...(active.length ? [`note mocks active: ${active.map(({ id }) => id).join(', ')}`] : []),
      ...waitsFor(app),
    ].join('\n');
  },
});
