import { z } from 'zod';
import type { App } from '../../../apps/app.ts';
import { describeRoute, formatScreen } from '../../../apps/screen/format.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import { defineTool } from '../services.ts';
import { device, MAX_REQUESTED_CHARS } from '../../../calls/common-arguments.ts';

const MAX_HISTORY = 20;

function historyLines(app: App): string[] {
  const visits = app.apps.timeline.list('route', { app: app.id });
  const lines = visits.map(({ path, time, epoch }, at) => {
    const next = visits[at + 1];
    const seconds = (((next?.time ?? Date.now()) - time) / 1000).toFixed(1);
    return `  ${describeRoute({ path })}  ${seconds} s${next ? (next.epoch === epoch ? '' : ', then the app restarted') : ' so far'}`;
  });
  if (!lines.length) return ['history: no route has been seen'];
  const earlier = lines.length > MAX_HISTORY ? [`  and ${lines.length - MAX_HISTORY} earlier`] : [];
  return ['history, newest first:', ...lines.slice(-MAX_HISTORY).reverse(), ...earlier];
}

export const getScreenState = defineTool({
  name: 'get_screen_state',
  group: 'see',
  description:
    'Read the screen as text: the route and each element with a ref to act on. Far cheaper than a screenshot.',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    device,
    pressablesOnly: z.boolean().optional(),
    fullText: z.boolean().optional(),
    fullParams: z.boolean().optional(),
    includeHistory: z.boolean().optional(),
    native: z.boolean().optional().describe('Read the accessibility tree'),
  }),
  phrase: () => ['Read the screen'],
  async run(input, { app, vault, call }) {
    const screen = formatScreen(await readScreen(app(), call, { native: input.native }), { ...input, vault });
    return {
      text: [screen, ...(input.includeHistory ? historyLines(app()) : [])].join('\n'),
      maxChars: input.fullText ? MAX_REQUESTED_CHARS : undefined,
    };
  },
});
