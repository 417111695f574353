import { z } from 'zod';
import { checkMock } from '../../network/mock-spec.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, hang, quote } from '../../../base/text.ts';
import type { ToolContext } from '../services.ts';
import { integer, milliseconds, name, oneOrMany, text } from '../format/fields.ts';
import { removeMocks } from '../run/mocks.ts';
import { defineCommand, options } from './command.ts';

const MAX_OUTPUT_CHARS = 4000;

/** The loader can see a cycle of files, but not a cycle of calls. */
export function refuseFlowRunner(tool: string): void {
  if (['run_flow', 'sweep_faults', 'profile_renders'].includes(tool))
    throw new ToolError('bad_flow', `A flow cannot call ${tool}.`, { hint: 'Use runFlow.' });
}

/** Pause and read-only mode hold for a step that changes the app without a call of its own. */
async function admit({ caller, control, call }: ToolContext): Promise<void> {
  if (caller.role === 'agent' && !control.isOpen) await control.admit(call.signal);
}

const call = defineCommand({
  short: 'tool',
  input: options({
    tool: name,
    args: z.record(z.string(), z.unknown()).default({}),
    expect: oneOrMany(name).default([]),
    saveAs: text.regex(/^[A-Za-z_]\w*$/, 'must be a name such as ORDER_ID').optional(),
  }),
  // The pipeline gives each argument its declared type; what lies deeper is the app's own JSON.
  isTyped: (path) => path[0] === 'args' && path.length > 2,
  async run({ tool, args, expect, saveAs }, run) {
    refuseFlowRunner(run.context.registry.unwrap({ tool, args }).tool);
    const result = await run.target.invoke(tool, args);
    const missing = expect.find((part) => !result.includes(part));
    if (missing)
      throw new ToolError(
        'assertion_failed',
        `The result of ${tool} does not hold ${quote(missing)}: ${hang(cut(result, MAX_OUTPUT_CHARS))}`,
        { hint: 'Correct the app or the expectation.' },
      );
    if (saveAs) run.variables.set(saveAs, /^"[^"\\]*"$/.test(result) ? result.slice(1, -1) : result);
    // What an action did shows on the last screen; any other result is what the caller came for.
    else if (!expect.length && run.context.registry.get(tool).group !== 'act')
      run.outputs.push(`${tool}: ${hang(cut(result, MAX_OUTPUT_CHARS, 'call it by itself'))}`);
  },
});

const mockOptions = options({
  url: name.optional(),
  operation: name.optional(),
  method: name.optional(),
  status: integer(200, 599).optional(),
  headers: z.record(z.string(), text).optional(),
  body: z.unknown().optional(),
  delayMs: milliseconds.optional(),
  times: integer(1, 10_000).optional(),
  networkError: name.optional(),
  set: z.record(z.string(), z.unknown()).optional(),
  remove: oneOrMany(name).optional(),
});

export type MockRule = Omit<z.output<typeof mockOptions>, 'label' | 'optional'>;

export const CALL_COMMANDS = {
  call,
  mock: defineCommand({
    input: mockOptions,
    isTyped: (path) => (path[0] === 'body' || path[0] === 'set') && path.length > 1,
    check: (rule) => void checkMock(rule),
    async run({ label: _label, optional: _optional, ...rule }, { context, target, mockIds }) {
      const { mocks, caller, call: running } = context;
      await admit(context);
      const added = await mocks.add(target.app, [rule], caller.name, running, { first: true });
      mockIds.push(...added.map(({ id }) => id));
    },
  }),
  clearMocks: defineCommand({
    input: options({}),
    async run(_input, { context, target, mockIds }) {
      await admit(context);
      await removeMocks(context, target.app, mockIds.splice(0));
    },
  }),
};
