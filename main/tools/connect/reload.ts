import { z } from 'zod';
import { logText } from '../../apps/log-lines.ts';
import { defineTool } from '../../calls/tool.ts';
import { device } from '../arguments.ts';

const RELOAD_TIMEOUT_MS = 120_000;
const MAX_ERRORS = 5;

export const reloadApp = defineTool({
  name: 'reload_app',
  group: 'connect',
  description:
    'Reload the app and wait until it is usable. Edits apply without this. Flutter: hot reload, or hot restart.',
  effect: 'act',
  listed: true,
  input: z.strictObject({ device, restart: z.boolean().default(false).describe('Flutter: hot restart') }),
  timeoutMs: () => RELOAD_TIMEOUT_MS,
  async run({ restart }, { app, timeline, vault, call }) {
    const runtime = app().needRuntime();
    const after = timeline.seq;
    const outcome = await runtime.reload({ restart }, call);
    await runtime.flush(call);
    const errors = timeline.list('log', { after, app: app().id }).filter(({ level }) => level === 'error');
    return [outcome, ...errors.slice(0, MAX_ERRORS).map((log) => `${logText(log, vault, 200)} (${log.id})`)].join('\n');
  },
});
