import { z } from 'zod';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { VERSION } from '../../base/package.ts';
import { DEVELOPER, type Channel } from './viewer.ts';

const BATCH_MS = 25;
const MAX_BATCH = 500;

/** The timeline, the apps and the tools. */
export const coreChannel: Channel = (viewer, { timeline, apps, vault }, pipeline) => {
  const unsent = new Map(timeline.all().map((entry) => [entry.id, entry]));
  let timer: NodeJS.Timeout | undefined;

  function sendBatch() {
    const batch: Entry[] = [];
    for (const entry of unsent.values()) {
      if (viewer.isCongested || batch.length === MAX_BATCH) break;
      batch.push(entry);
      unsent.delete(entry.id);
    }
    if (batch.length) viewer.push('entries', vault.redactData(batch));
    // What the timeline has dropped is not kept here for a page that is behind.
    if (viewer.isCongested) for (const { kind, id } of unsent.values()) if (!timeline.get(kind, id)) unsent.delete(id);
    timer = unsent.size ? setTimeout(sendBatch, viewer.isCongested ? 20 * BATCH_MS : BATCH_MS) : undefined;
  }
  const onEntry = (entry: Entry) => {
    unsent.set(entry.id, entry);
    timer ??= setTimeout(sendBatch, BATCH_MS);
  };
  const onApps = () =>
    viewer.push(
      'apps',
      apps.list().map((app) => app.summary()),
    );

  viewer.push('hello', { version: VERSION, url: viewer.endpointUrl });
  onApps();
  sendBatch();
  timeline.on('entry', onEntry);
  apps.on('changed', onApps);
  viewer.onClose(() => {
    clearTimeout(timer);
    timeline.off('entry', onEntry);
    apps.off('changed', onApps);
  });

  viewer.handle('tools.list', z.undefined(), () => pipeline.registry.summaries());
  viewer.handle(
    'tools.call',
    z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()) }),
    ({ tool, args }) => pipeline.call({ tool, args, caller: DEVELOPER, signal: viewer.signal }),
  );
};
