import path from 'node:path';
import { z } from 'zod';
import { resolveGiven } from '../../../base/paths.ts';
import { oneLine, plural } from '../../../base/text.ts';
import { saveFile } from '../../../base/user-files.ts';
import { defineTool } from '../services.ts';
import { device, MAX_REQUESTED_CHARS } from '../../../calls/common-arguments.ts';

export const withNotes = ({ yaml, notes }: { yaml: string; notes: string[] }): string =>
  notes.map((note) => `# ${oneLine(note)}\n`).join('') + yaml;

export const saveFlow = defineTool({
  name: 'save_flow',
  group: 'flows',
  description:
    'Record what was done to an app as a flow that runs again in CI. By default: every action since the app last started.',
  effect: 'change',
  effectOf: (input) => (input.path ? 'change' : 'read'),
  openWorld: false,
  input: z.strictObject({
    path: z
      .string()
      .regex(/\.ya?ml$/i, 'must end in .yaml')
      .optional()
      .describe('Without it, the YAML is returned'),
    last: z.int().min(1).optional().describe('Only the last N actions'),
    from: z.string().optional().describe('First call id, e.g. c12'),
    to: z.string().optional().describe('Last call id'),
    by: z.enum(['anyone', 'agent', 'developer']).default('anyone'),
    name: z.string().max(200).optional(),
    mocks: z.boolean().default(false).describe('Include the responses, so that it replays with the backend off'),
    format: z.enum(['appglass', 'maestro']).default('appglass').describe('maestro leaves our own steps out'),
    overwrite: z.boolean().default(false),
    device,
  }),
  async run(input, context) {
    const { recordFlow } = await import('../record/record.ts');
    const file = input.path && resolveGiven(input.path, context.caller.cwd);
    const name = input.name ?? (file ? path.parse(file).name : 'recorded');
    const recorded = await recordFlow({ ...input, name }, context.app(), context);
    const hint = 'Choose another path, or give overwrite: true.';
    if (file) saveFile(file, recorded.yaml, { mayReplace: () => input.overwrite, hint });
    return { ...recorded, file };
  },
  present({ yaml, steps, notes, file }) {
    if (!file) return { text: withNotes({ yaml, notes }), maxChars: MAX_REQUESTED_CHARS };
    return [`saved ${plural(steps, 'step')} to ${file}`, ...notes.map((note) => `note ${oneLine(note)}`)].join('\n');
  },
});
