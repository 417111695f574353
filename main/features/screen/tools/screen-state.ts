import { z } from 'zod';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { describeRoute, formatScreen } from '../../../apps/screen/format.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import { defineTool } from '../services.ts';
import { device, MAX_REQUESTED_CHARS } from '../../../calls/common-arguments.ts';

const MAX_HISTORY = 20;

function historyLines(visits: Entry<'route'>[]): string[] {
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
  async run({ native, includeHistory }, { app, timeline, call }) {
    const screen = await readScreen(app(), call, { native });
    return { screen, visits: includeHistory ? timeline.list('route', { app: app().id }) : undefined };
  },
  present: ({ screen, visits }, input, { vault }) => ({
    text: [formatScreen(screen, { ...input, vault }), ...(visits ? historyLines(visits) : [])].join('\n'),
    maxChars: input.fullText ? MAX_REQUESTED_CHARS : undefined,
  }),
});
