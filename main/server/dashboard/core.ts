import { z } from 'zod';
import type { Evictions } from '../../../shared/dashboard/core.ts';
import { ID_LETTERS, type Entry, type EventKind } from '../../../shared/timeline/entry.ts';
import type { Apps } from '../../apps/apps.ts';
import { agentConfig } from '../../base/agent-config.ts';
import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { VERSION } from '../../base/package.ts';
import type { Pipeline } from '../../calls/pipeline.ts';
import { mappedStack } from '../../runtimes/mapped-stack.ts';
import type { Runtimes } from '../../runtimes/runtimes.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Vault } from '../../vault/vault.ts';
import { CONGESTED_RETRY_MS, DEVELOPER, type Channel, type Viewer } from './viewer.ts';

interface Services {
  config: Config;
  vault: Vault;
  timeline: Timeline;
  runtimes: Runtimes;
  apps: Apps;
  pipeline: Pipeline;
}

const BATCH_MS = 20;
const MAX_BATCH = 500;
/** Redacting a batch shares the thread with the agent's calls. */
const BATCH_BUDGET_MS = 4;
const STACK_TIMEOUT_MS = 10_000;
const EVICTIONS_INTERVAL_MS = 1000;

function streamEntries(viewer: Viewer, { timeline, vault }: Services): void {
  // Calls go first, so that a flood of logs cannot hold them up.
  const calls = new Map<string, Entry>();
  const others = new Map<string, Entry>();
  let timer: NodeJS.Timeout | undefined;

  function send() {
    const { isCongested } = viewer;
    const batch: Entry[] = [];
    const deadline = performance.now() + BATCH_BUDGET_MS;
    for (const unsent of [calls, others])
      for (const entry of unsent.values()) {
        if (isCongested) {
          // What the timeline has dropped is not kept here for a page that is behind.
          if (!timeline.get(entry.kind, entry.id)) unsent.delete(entry.id);
          continue;
        }
        if (batch.length === MAX_BATCH || (batch.length && performance.now() > deadline)) break;
        batch.push(vault.redactData(entry));
        unsent.delete(entry.id);
      }
    if (batch.length) viewer.push('entries', batch);
    timer = calls.size + others.size ? setTimeout(send, isCongested ? CONGESTED_RETRY_MS : 0) : undefined;
  }
  function queue(entry: Entry) {
    (entry.kind === 'call' ? calls : others).set(entry.id, entry);
    timer ??= setTimeout(send, BATCH_MS);
  }

  timeline.all().forEach(queue);
  timeline.on('entry', queue);
  viewer.onClose(() => {
    clearTimeout(timer);
    timeline.off('entry', queue);
  });
}

const evictionsOf = (timeline: Timeline): Evictions =>
  Object.fromEntries(
    (Object.keys(ID_LETTERS) as EventKind[])
      .filter((kind) => timeline.evicted(kind))
      .map((kind) => [kind, { count: timeline.evicted(kind), firstSeq: timeline.list(kind)[0]?.seq ?? 0 }]),
  );

/** The timeline, the apps and the tools. */
export const coreChannel: Channel<Services> = (viewer, services) => {
  const { timeline, apps, vault, config, runtimes, pipeline } = services;
  viewer.push('hello', {
    version: VERSION,
    engineId: viewer.engineId,
    agentConfig: JSON.stringify(agentConfig(config.env, config.home), null, 2),
  });
  viewer.mirror('apps', apps, 'changed', () => vault.redactData(apps.list().map((app) => app.summary())));
  viewer.mirror('evicted', timeline, 'entry', () => evictionsOf(timeline), EVICTIONS_INTERVAL_MS);
  streamEntries(viewer, services);

  viewer.handle('tools.list', z.undefined(), () => pipeline.registry.summaries());
  viewer.handle(
    'tools.call',
    z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()) }),
    async ({ tool, args }) => {
      const { data: _data, ...outcome } = await pipeline.call({ tool, args, caller: DEVELOPER, signal: viewer.signal });
      return outcome;
    },
  );
  viewer.handle('logs.stack', z.object({ id: z.string() }), async ({ id }) => {
    const log = timeline.get('log', id);
    using call = new Call(STACK_TIMEOUT_MS, viewer.signal);
    return log && vault.redactData(await mappedStack(log, runtimes, call));
  });
};
