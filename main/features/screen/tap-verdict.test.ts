import { expect, test } from 'vitest';
import { Vault } from '../../vault/vault.ts';
import { describeTap, judgeTap } from './tap-verdict.ts';

const pay = { key: 'pay', ref: 'e1', kind: 'button', label: 'Pay', handlers: ['onPress'] };
const card = { key: 'card', ref: 'e2', kind: 'button', label: 'Card', handlers: ['onPress', 'onLongPress'] };
const price = { key: 'price', ref: 'e3', kind: 'text', label: '$5' };
const field = { key: 'field', ref: 'e4', kind: 'input', label: 'Name' };
const toggle = { key: 'toggle', ref: 'e5', kind: 'switch', label: '', checked: false };
const elements = [pay, card, price, field, toggle];

const touch = (...keys) => ({ event: 'touch', keys });
const press = (...keys) => ({ event: 'onPress', keys });
const showing = (element) => ({ after: { elements: [element] } });

function verdictOn(element, { source = 'runtime', held = false, ...seen }) {
  const before = { screen: { source, elements } };
  const evidence = { before, after: { elements }, reactions: [], activity: [], changed: false, ...seen };
  const tap = { element, held, count: 1 };
  const verdict = judgeTap(evidence, tap);
  return [describeTap(verdict, tap, { vault: new Vault(true) }), verdict.errorCode];
}

test.for([
  ['onPress ran', undefined, pay, { reactions: [touch('pay'), press('pay')] }],
  ['onPress ran; it has no onLongPress', undefined, pay, { reactions: [press('pay')], held: true }],
  ['onPress ran; hold longer for onLongPress', undefined, card, { reactions: [press('card')], held: true }],
  ['onPress of e2 button "Card" ran', undefined, price, { reactions: [touch('price', 'card'), press('card')] }],
  ['onPress of e2 button "Card" ran instead', 'missed', price, { reactions: [press('card')] }],
  ['onPress of an unlisted view ran instead', 'missed', pay, { reactions: [touch('pay'), press('veil')] }],
  ['now on', undefined, toggle, showing({ ...toggle, checked: true })],
  ['it is still off', 'no_effect', toggle, { reactions: [touch('toggle')] }],
  ['it has the focus', undefined, field, { reactions: [press('field')], ...showing({ ...field, focused: true }) }],
  ['it got the touch, but not the focus', 'no_effect', field, { reactions: [touch('field')] }],
  ['it got the touch, but its onPress did not run', 'missed', pay, { reactions: [touch('pay')], changed: true }],
  ['it got the touch', undefined, { ...pay, handlers: ['onPressIn'] }, { reactions: [touch('pay')] }],
  ['it got the touch, but no press handler ran', 'no_effect', price, { reactions: [touch('price')] }],
  ['it got the touch, but no press handler ran', undefined, price, { reactions: [touch('price')], changed: true }],
  ['the app got the touch, but no press handler ran', undefined, undefined, { reactions: [touch('price')] }],
  ['the touch landed on another view', 'missed', pay, { reactions: [touch('card')] }],
  ['the app did not get the touch', 'missed', pay, { changed: true }],
  ['pixels changed', undefined, undefined, { repainted: true }],
])('in an app with a runtime: %s (%s)', ([words, code, element, seen]) => {
  expect(verdictOn(element, seen)).toEqual([words, code]);
});

test.for([
  ['the screen changed', undefined, pay, { changed: true }],
  ['the screen did not change, but the app did something', undefined, pay, { activity: ['log'] }],
  ['the touch was sent, but nothing changed', 'no_effect', pay, {}],
  ['the touch was sent, and no effect was seen', undefined, undefined, {}],
])('with no runtime, only the effect counts: %s', ([words, code, element, seen]) => {
  expect(verdictOn(element, { source: 'accessibility', ...seen })).toEqual([words, code]);
});

test('after the run has ended, only a press that it reported counts', () => {
  const ended = (...reactions) => ({ after: undefined, reactions });
  expect(verdictOn(pay, ended())).toEqual(['the touch was sent', undefined]);
  expect(verdictOn(price, ended(press('card')))).toEqual(['onPress of e2 button "Card" ran', undefined]);
  expect(verdictOn(pay, ended(press('card')))[1]).toBe('missed');
});
