import { expect, test } from 'vitest';
import { TRANSPARENT } from '../../../shared/screen.ts';
import { Vault } from '../../vault/vault.ts';
import { pickField } from './input-field.ts';
import { find, locate, pickControl, steadiestSelector, touchPoint } from './locate.ts';

const format = { vault: new Vault(true) };
const screenOf = (...given) => ({
  source: 'runtime',
  elements: given.map((element, at) => ({
    key: `k${at}`,
    ref: `e${at}`,
    kind: 'button',
    label: '',
    frame: { x: 0, y: at * 30, width: 100, height: 20 },
    seen: true,
    touchAt: { x: 50, y: at * 30 + 10 },
    ...element,
  })),
});
const refFor = (selector, ...given) => find(screenOf(...given).elements, selector, format)?.ref;
const failsWith = (code) => expect.objectContaining({ code });

test('a whole label beats a part of one, and a part is made of whole words', () => {
  expect(refFor({ text: 'save' }, { label: 'Save draft' }, { label: 'Save' })).toBe('e1');
  expect(refFor({ text: 'Row 5' }, { label: 'Row 50' })).toBeUndefined();
  expect(refFor({ text: "don't  ask" }, { label: 'Don’t ask again' })).toBe('e0');
});

test("each of a control's texts counts as a whole label, and a dot inside one text does not split it", () => {
  const row = { label: 'Tea · $5', texts: ['Tea', '$5'] };
  expect(refFor({ text: 'Tea' }, { label: 'Green Tea' }, row)).toBe('e1');
  const screen = screenOf(row, { label: 'Mon · 9:00' });
  expect(screen.elements.map((element) => steadiestSelector(screen, element, format))).toEqual([
    { text: 'Tea' },
    { text: 'Mon · 9:00' },
  ]);
});

test('a reachable match beats a covered one, and a control beats a text', () => {
  expect(refFor({ text: 'Pay' }, { label: 'Pay', touchAt: undefined }, { label: 'Pay', kind: 'text' })).toBe('e1');
  expect(refFor({ text: 'Pay' }, { label: 'Pay', kind: 'text' }, { label: 'Pay' })).toBe('e1');
});

test('a link beats the row around it, and what is faded out loses even to a partial match', () => {
  const link = { label: 'Mailing terms', role: 'link', parent: 'k0' };
  expect(refFor({ text: 'terms' }, { label: 'I accept the Mailing terms' }, link)).toBe('e1');
  const faded = { label: 'Save', kind: 'text', seen: undefined, touchAt: undefined, hiddenBy: TRANSPARENT };
  expect(refFor({ text: 'Save' }, faded, { label: 'Save draft' })).toBe('e1');
});

test('equal matches are never guessed between', () => {
  const twins = [{ label: 'Delete' }, { label: 'Delete' }];
  expect(() => refFor({ text: 'Delete' }, ...twins)).toThrow(failsWith('ambiguous'));
  expect(() => refFor({ text: 'Delete', index: 2 }, ...twins)).toThrow('there is no index 2');
  expect(refFor({ text: 'Delete', index: 1 }, ...twins)).toBe('e1');
  const screen = screenOf(...twins);
  expect(steadiestSelector(screen, screen.elements[1], format)).toEqual({ text: 'Delete', index: 1 });
});

test("a password field's value matches nothing", () => {
  expect(refFor({ text: 'hunter2' }, { kind: 'input', value: 'hunter2', secure: true })).toBeUndefined();
});

test('a miss names the nearest label, or says that the ref is stale', () => {
  const screen = screenOf({ label: 'Checkout' });
  expect(() => locate(screen, { text: 'Chekout' }, format)).toThrow('Nearest:\ne0 button "Checkout"');
  expect(() => locate(screen, { ref: 'e9' }, format)).toThrow(failsWith('stale_ref'));
});

test('a wrapper stands for the one control inside it, and a caption for the field below it', () => {
  const wrapper = { kind: 'view', testID: 'row' };
  expect(pickControl(screenOf(wrapper, { parent: 'k0' }), { testID: 'row' }, format).ref).toBe('e1');
  expect(() => pickControl(screenOf(wrapper, { parent: 'k0' }, { parent: 'k0' }), { testID: 'row' }, format)).toThrow(
    failsWith('ambiguous'),
  );
  const form = screenOf({ kind: 'input' }, { kind: 'text', label: 'City' }, { kind: 'input' });
  expect(pickField(form, { text: 'City' }, format).ref).toBe('e2');
});

test.for([
  ['blocked', { blockedBy: 'a modal', touchAt: undefined }],
  ['off_screen', { touchAt: undefined }],
  ['disabled', { disabled: true }],
])('an element that a touch would not work on is refused as %s', ([code, element]) => {
  expect(() => touchPoint(screenOf(element).elements[0], format)).toThrow(failsWith(code));
});
