import { randomInt } from 'node:crypto';
import { z } from 'zod';
import type { Element } from '../../../apps/screen/screen.ts';
import { firstLine } from '../../../apps/receipt.ts';
import { ToolError } from '../../../base/errors.ts';
import { describeTyping, inputText } from '../../screen/tools/input-text.ts';
import { dismissKeyboard, pressKey } from '../../screen/tools/keys.ts';
import { integer, name, text } from '../format/fields.ts';
import { NEEDS_SELECTOR, selectorFields, selects } from '../format/selector.ts';
import { matcherOf } from '../format/pattern.ts';
import { textsOf } from '../../../apps/screen/words.ts';
import type { FlowRun } from '../run/run.ts';
import { declaredSecret, givenSecret, prepareSecret, variableOf } from '../run/secrets.ts';
import { defineCommand, options } from './command.ts';
import { MAESTRO_KEYS, secretIn } from '../../../calls/flow-steps.ts';

const COPIED = 'maestro.copiedText';
const DEFAULT_ERASED = 50;
const FOCUS_WAIT_MS = 2000;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** iOS does not say which field has the focus, so without a runtime the keys go wherever it is. */
async function focusedField({ target }: FlowRun): Promise<Partial<Element> & { isMasked?: boolean }> {
  const field = await target.until(async () => {
    const { elements, source, keyboard } = await target.look();
    const found = elements.find(({ kind, focused }) => kind === 'input' && focused);
    // The system's tree shows a password as bullets.
    return source === 'runtime'
      ? (found ?? (keyboard && {}))
      : { ...found, isMasked: found?.secure && !found.revealed };
  }, FOCUS_WAIT_MS);
  if (field) return field;
  throw new ToolError('not_focused', 'No field has the focus, so nothing was typed.', {
    hint: 'Add a tapOn for the field before this step.',
  });
}

/** Types the secret if there is one, and else the text. */
async function type(run: FlowRun, { text: plain, secret }: { text?: string; secret?: string }): Promise<void> {
  const { ref } = await focusedField(run);
  // A field may rewrite or cap what is typed, and the flow's next assertion is the judge of that.
  const { data } = await run.target.invoke(inputText, { ref, ...(secret ? { secret } : { text: plain }) }, [
    'text_differs',
    'text_truncated',
  ]);
  if (!data?.verdict.errorCode && !data?.firstVerdict) return;
  const { vault } = run.context;
  run.outputs.push(`note ${vault.redact(firstLine(describeTyping(data, { vault }), data.receipt))}`);
}

/** Presses Delete `count` times, or until it is seen to change nothing on a screen whose fields can be read. */
async function pressDelete({ target }: FlowRun, count: number): Promise<void> {
  for (let erased = 0; erased < count; erased++) {
    const { data } = await target.invoke(pressKey, { key: 'DEL' });
    if (!data?.hadEffect && data?.evidence?.after?.elements.some(({ value }) => value !== undefined)) return;
  }
}

const randomOf = (alphabet: string, length: number) =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
const randomName = () => randomOf(LETTERS, 1).toUpperCase() + randomOf(LETTERS, 5);
const typingRandom = (make: (length: number) => string) =>
  defineCommand({
    short: 'length',
    input: options({ length: integer(1, 1000).default(8) }),
    run: ({ length }, run) => type(run, { text: make(length) }),
  });

export const TYPING_COMMANDS = {
  inputText: defineCommand({
    short: 'text',
    input: options({ text }),
    run: (input, run, step) =>
      type(run, { text: input.text, secret: declaredSecret(input.text, step.input.text, run) }),
  }),
  // With "secret" in this name, the vault would take what follows it for a credential.
  inputFromVault: defineCommand({
    short: 'name',
    input: options({ name }),
    run({ name: secret }, run) {
      prepareSecret(secret, run.variables, run.context.vault);
      const given = givenSecret(secret, run.variables);
      if (!given) return type(run, { secret });
      const handle = secretIn(given)
        ? declaredSecret(given, `\${${variableOf(secret)}}`, run)
        : secretIn(run.context.vault.learnPassword(given));
      return type(run, { text: given, secret: handle });
    },
  }),
  inputRandomText: typingRandom((length) => randomOf(LETTERS, length)),
  inputRandomNumber: typingRandom((length) => randomOf('123456789', 1) + randomOf('0123456789', length - 1)),
  inputRandomEmail: typingRandom((length) => `${randomOf(LETTERS, length)}@example.com`),
  inputRandomPersonName: typingRandom(() => `${randomName()} ${randomName()}`),
  eraseText: defineCommand({
    short: 'charactersToErase',
    input: options({ charactersToErase: integer(0, 10_000).default(DEFAULT_ERASED) }),
    async run({ charactersToErase }, run) {
      const { ref, value, isMasked } = await focusedField(run);
      if (value === undefined) return pressDelete(run, charactersToErase);
      const characters = Array.from(value);
      if (!charactersToErase || !characters.length) return;
      const kept = characters.slice(0, Math.max(0, characters.length - charactersToErase)).join('');
      if (kept && isMasked) return pressDelete(run, charactersToErase);
      await run.target.invoke(inputText, { ref, text: kept, replace: true }, ['text_differs']);
    },
  }),
  copyTextFrom: defineCommand({
    short: 'text',
    input: options(selectorFields).refine(selects, NEEDS_SELECTOR),
    async run(input, run) {
      const { element } = await run.target.need(input);
      const texts = textsOf(element);
      const copied = (input.text === undefined ? undefined : texts.find(matcherOf(input.text))) ?? texts[0];
      if (copied === undefined)
        throw new ToolError('no_text', 'The element has no text to copy.', { hint: 'Select the text inside it.' });
      run.variables.set(COPIED, copied);
      const isSecret = element.secure && copied === element.value && !secretIn(copied);
      run.copiedSecret = isSecret ? secretIn(run.context.vault.learnPassword(copied)) : undefined;
    },
  }),
  setClipboard: defineCommand({
    short: 'text',
    input: options({ text }),
    async run(input, run, step) {
      run.variables.set(COPIED, input.text);
      run.copiedSecret = declaredSecret(input.text, step.input.text, run);
    },
  }),
  pasteText: defineCommand({
    input: options({}),
    run: (_input, run) => type(run, { text: run.variables.get(COPIED) ?? '', secret: run.copiedSecret }),
  }),
  pressKey: defineCommand({
    short: 'key',
    input: options({
      key: text
        .toLowerCase()
        .pipe(z.enum(Object.keys(MAESTRO_KEYS), `must be one of ${Object.keys(MAESTRO_KEYS).join(', ')}`)),
    }),
    run: async ({ key }, { target }) => void (await target.invoke(pressKey, { key: MAESTRO_KEYS[key] ?? key })),
  }),
  back: defineCommand({
    input: options({}),
    run: async (_input, { target }) => void (await target.invoke(pressKey, { key: 'BACK' })),
  }),
  hideKeyboard: defineCommand({
    input: options({}),
    run: async (_input, { target }) => void (await target.invoke(dismissKeyboard, {})),
  }),
};
