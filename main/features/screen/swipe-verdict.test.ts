import { expect, test } from 'vitest';
import { Space } from '../../apps/screen/space.ts';
import { Vault } from '../../vault/vault.ts';
import { placeSwipe } from './swipe-path.ts';
import { judgeSwipe, needRoomToMove, wordSwipe } from './swipe-verdict.ts';

const format = { vault: new Vault(true) };
const frame = { x: 0, y: 0, width: 400, height: 800 };
const listAt = (offset) => ({
  source: 'runtime',
  app: {},
  space: new Space({ width: 800, height: 1600 }, 2),
  elements: [
    { key: 'list', ref: 'e1', kind: 'scroll', label: '', frame, touchAt: {}, scroll: { axis: 'y', offset, max: 900 } },
  ],
});

async function verdictOn(direction, seen, ref = undefined, grip = 'free') {
  const screen = listAt(0);
  const ask = async (_method, _key, points) => points.map(() => grip);
  const swipe = await placeSwipe({ start: { screen }, format, ask }, { direction, ref });
  const evidence = { before: { screen }, after: screen, reactions: [], activity: [], changed: false, ...seen };
  const { headline, errorCode } = wordSwipe('swiped', judgeSwipe(evidence, swipe), swipe, format);
  return [headline.replace('swiped: ', ''), errorCode];
}

test.for([
  ['e1 scroll scrolled 200 px', undefined, 'up', { after: listAt(100) }],
  ['pixels changed', undefined, 'up', { repainted: true }],
  ['nothing moved; e1 scroll is already at top', 'no_effect', 'down', {}],
  ['nothing moved; e1 scroll is already at top', undefined, 'down', { activity: ['GET /rows'] }],
  ['nothing moved; e1 scroll only scrolls up and down', 'no_effect', 'left', {}],
  [
    'nothing scrolled, and the app took it as a press: onPress ran',
    'missed',
    'up',
    { reactions: [{ event: 'onPress' }] },
  ],
  ['foregroundLost, com.launcher is now in front', 'foreground_lost', 'up', { newForeground: 'com.launcher' }],
  ['the app went away', 'app_gone', 'up', { after: undefined, ended: 'gone' }],
  ['its effect could not be read', undefined, 'up', { after: undefined, ended: 'restarted' }],
])('%s (%s)', async ([words, code, direction, seen]) => {
  expect(await verdictOn(direction, seen)).toEqual([words, code]);
});

test('a swipe that is too short to be one is refused', async () => {
  const action = { start: { screen: listAt(0) }, format, ask: async () => ['free'] };
  await expect(placeSwipe(action, { distance: 10 })).rejects.toThrow('it would be a tap');
});

test('a named scroll view at its end does not hand the swipe to the one around it', () => {
  const [[inner], [outer]] = [listAt(0).elements, listAt(100).elements];
  const swipe = (direction) => () => needRoomToMove({ meant: inner, under: [inner, outer], direction }, format);
  expect(swipe('down')).toThrow('is already at top');
  expect(swipe('up')).not.toThrow();
});

test('a named scroll view must move itself, and is not swiped where something else would', async () => {
  expect(await verdictOn('up', { changed: true }, 'e1')).toEqual([
    'e1 scroll did not move, and something else changed instead',
    'missed',
  ]);
  await expect(verdictOn('up', {}, 'e1', 'taken')).rejects.toMatchObject({ code: 'blocked' });
});
