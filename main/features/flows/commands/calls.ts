import { z } from 'zod';
import { escapeControls } from '../../../../shared/controls.ts';
import { checkMock, writtenMockFields } from '../../network/mock-spec.ts';
import { ToolError } from '../../../base/errors.ts';
import { cut, hang, quote } from '../../../base/text.ts';
import { name, oneOrMany, text } from '../format/fields.ts';
import { changeMocks, LAUNCH_FIRST } from '../run/mocks.ts';
import { defineCommand, options } from './command.ts';

const MAX_OUTPUT_CHARS = 4000;
/** A JSON string with no escapes but those that results add. */
const PLAIN_STRING = /^"([^"\\\n\t]|\\u[\da-f]{4})*"$/;

/** The loader can see a cycle of files, but not a cycle of calls. */
export function refuseFlowRunner(tool: string): void {
  if (['run_flow', 'sweep_faults', 'profile_renders', 'profile_cpu', 'edit_coverage'].includes(tool))
    throw new ToolError('bad_flow', `A flow cannot call ${tool}.`, { hint: 'Use runFlow.' });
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
    const { text: result } = await run.target.invoke(run.context.registry.get(tool), args);
    const missing = expect.find((part) => !result.includes(escapeControls(part)));
    if (missing)
      throw new ToolError(
        'assertion_failed',
        `The result of ${tool} does not hold ${quote(missing)}: ${hang(cut(result, MAX_OUTPUT_CHARS))}`,
        { hint: 'Correct the app or the expectation.' },
      );
    if (saveAs) run.variables.set(saveAs, PLAIN_STRING.test(result) ? (JSON.parse(result) as string) : result);
    // What an action did shows on the last screen; any other result is what the caller came for.
    else if (!expect.length && run.context.registry.get(tool).group !== 'act')
      run.outputs.push(`${tool}: ${hang(cut(result, MAX_OUTPUT_CHARS, 'call it by itself'))}`);
  },
});

const mockOptions = options(writtenMockFields);

export type MockRule = Omit<z.output<typeof mockOptions>, 'label' | 'optional'>;

export const CALL_COMMANDS = {
  call,
  mock: defineCommand({
    input: mockOptions,
    isTyped: (path) => (path[0] === 'body' || path[0] === 'set') && path.length > 1,
    check: (rule) => void checkMock(rule),
    async run({ label: _label, optional: _optional, ...rule }, { context, target, mockIds }) {
      if (!target.app.runtime || !target.app.isLive)
        throw new ToolError('mocks_would_miss', `No app is attached on ${target.app.deviceName} to apply the mock.`, {
          hint: LAUNCH_FIRST,
        });
      await target.app.runtime.connected(context.call);
      const added = await changeMocks(context, {
        action: 'prepend',
        rule: { ...checkMock(rule) },
        device: target.app.id,
      });
      mockIds.push(...added.map(({ id }) => id));
    },
  }),
  clearMocks: defineCommand({
    input: options({}),
    async run(_input, { context, target, mockIds }) {
      await changeMocks(context, { action: 'remove', ids: [...mockIds], device: target.app.id });
      mockIds.length = 0;
    },
  }),
};
