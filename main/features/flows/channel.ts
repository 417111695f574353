import { z } from 'zod';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { saveFlow, withNotes } from './tools/save-flow.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const BATCH_MS = 50;
const PREVIEW_TIMEOUT_MS = 10_000;

export const channel: Channel<Services> = (viewer, services) => {
  const { flowReports, vault, traces, apps } = services;
  const unsent = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function send() {
    for (const id of viewer.isCongested ? [] : unsent) {
      const report = flowReports.get(id);
      if (report) viewer.push('flowReport', vault.redactData(report));
      unsent.delete(id);
    }
    timer = unsent.size ? setTimeout(send, BATCH_MS) : undefined;
  }
  const onChanged = (id: string) => {
    unsent.add(id);
    timer ??= setTimeout(send, BATCH_MS);
  };
  flowReports.on('changed', onChanged);
  viewer.onClose(() => {
    clearTimeout(timer);
    flowReports.off('changed', onChanged);
  });

  viewer.handle('flows.reports', z.undefined(), () => vault.redactData(flowReports.list()));
  viewer.handle('flows.preview', z.record(z.string(), z.unknown()), async (args) => {
    const { recordFlow } = await import('./record/record.ts');
    const stretch = saveFlow.input.parse(args);
    using call = new Call(PREVIEW_TIMEOUT_MS, viewer.signal);
    return withNotes(await recordFlow({ name: 'recorded', ...stretch }, apps.pick(stretch), { ...services, call }));
  });
  viewer.handle('flows.writeTrace', z.object({ id: z.string(), file: z.string() }), async ({ id, file }) => {
    const report = flowReports.get(id);
    if (report?.kind !== 'run')
      throw new ToolError('unknown_run', `There is no run ${id}.`, { hint: 'Run the flow again.' });
    return traces.write(file, { afterSeq: report.afterSeq, title: report.title });
  });
};
