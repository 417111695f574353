import { z } from 'zod';
import { formatScreen } from '../../apps/screen/format.ts';
import { readScreen } from '../../apps/screen/screen.ts';
import { defineTool } from '../../calls/tool.ts';
import { device } from '../arguments.ts';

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
  }),
  run: async (input, { app, vault, call }) => formatScreen(await readScreen(app(), call), { ...input, vault }),
});
