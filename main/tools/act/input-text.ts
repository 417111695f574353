import { z } from 'zod';
import { Action } from '../../apps/receipt.ts';
import { nameElement } from '../../apps/screen/format.ts';
import { locate, touchPoint } from '../../apps/screen/locate.ts';
import { ToolError } from '../../base/errors.ts';
import { quote } from '../../base/text.ts';
import { defineTool } from '../../calls/tool.ts';
import { need } from '../../devices/device.ts';
import { device, index, ref } from '../arguments.ts';

const FOCUS_TIMEOUT_MS = 2000;
const MAX_TEXT_CHARS = 10_000;

export const inputText = defineTool({
  name: 'input_text',
  group: 'act',
  description: 'Focus a field, type, and read the text back. With no target it uses the focused field.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
    text: z.string().max(MAX_TEXT_CHARS),
    ref,
    testID: z.string().optional(),
    textMatch: z.string().optional().describe('Label, placeholder or value of the field'),
    index,
    replace: z.boolean().optional().describe('Clear first; default appends'),
    device,
  }),
  withheld: ['text'],
  async run({ text, replace, textMatch, ...selector }, { app, vault, call, aim }) {
    const runtime = app().needJs();
    const target = await app().needDevice(call);
    const action = await Action.begin(app(), { vault }, call);
    const { elements, space } = action.before;
    const inputs = elements.filter(({ kind }) => kind === 'input');
    const focused = (selector.ref ?? selector.testID ?? textMatch) ? undefined : inputs.find((input) => input.focused);
    const field = focused ?? locate(action.before, { ...selector, text: textMatch }, { vault }, inputs);
    const name = nameElement(field, { vault });
    if (field.secure) vault.learnPassword(text);
    const at = touchPoint(field, { vault });
    aim({ label: field.label, frame: space.rectToPixels(field.frame), secure: field.secure });
    if (!field.focused) await need(target, 'touch').tap(at, call);
    if (!(await runtime.ask('awaitFocus', [field.key, FOCUS_TIMEOUT_MS], call)))
      throw new ToolError('not_focused', `${name} did not take the focus. Nothing was typed.`, {
        hint: 'Check with get_screen_state what the touch did.',
      });

    const old = field.value ?? '';
    const expected = replace ? text : old + text;
    const { keyboard } = target;
    if (keyboard?.canType(text)) {
      if (old) await keyboard.erase(replace ? Array.from(old).length : 0, call);
      if (text) await keyboard.type(text, call);
    } else {
      await runtime.ask('writeText', [field.key, expected], call);
    }

    const receipt = await action.finish();
    const value = receipt.after?.elements.find(({ key }) => key === field.key)?.value;
    const differs = value !== undefined && value !== expected;
    const evidence =
      value === undefined
        ? 'the field has gone, so it was not read back'
        : differs
          ? `it reads ${field.secure ? 'something else' : quote(value)} instead`
          : 'read back exactly';
    return {
      text: [`typed into ${name}: ${evidence}. ${receipt.verdict}`, ...receipt.lines].join('\n'),
      errorCode: differs ? 'text_differs' : undefined,
    };
  },
});
