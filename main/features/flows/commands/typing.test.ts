import { expect, test } from 'vitest';
import { TYPING_COMMANDS } from './typing.ts';

/** A flow run on a device that does not say which field has the focus, as iOS with no runtime. */
function runOn(field, { isListed = true } = {}) {
  const look = () => ({ source: 'accessibility', elements: isListed ? [{ kind: 'input', ref: 'e1', ...field }] : [] });
  const invoke = (tool, { key }) => {
    expect([tool.name, key]).toEqual(['press_key', 'DEL']);
    const hadEffect = isListed && field.value !== '';
    field.value = field.value.slice(0, -1);
    field.presses = (field.presses ?? 0) + 1;
    return { data: { hadEffect, evidence: { after: look() } } };
  };
  return { target: { look, invoke, until: (check) => check() } };
}

const erase = (charactersToErase, run) => TYPING_COMMANDS.eraseText.run({ charactersToErase }, run);

test('eraseText erases as many characters as it is told to, also where the field cannot be read', async () => {
  const field = { value: 'x'.repeat(120) };
  await erase(100, runOn(field, { isListed: false }));
  expect(field.value).toHaveLength(20);
});

test('eraseText stops once the field is seen to be empty', async () => {
  const field = { value: 'x'.repeat(70) };
  await erase(1000, runOn(field));
  expect(field).toEqual({ value: '', presses: 71 });
});

test("eraseText does not type a password's bullets back", async () => {
  const field = { value: '••••••', secure: true, focused: true };
  await erase(2, runOn(field));
  expect(field.value).toHaveLength(4);
});
