// The virtual phone is an Android. These fibers have the shapes and frames that iOS gives.
import { expect, test } from 'vitest';
import { corrected } from '../../main/probe/screen/corrections.ts';
import { describeElements } from '../../main/probe/screen/elements.ts';
import { readHostTree } from '../../main/probe/screen/host-tree.ts';

const SCREEN = { x: 0, y: 0, width: 402, height: 874 };
const PRESSABLE = { onResponderRelease() {}, onStartShouldSetResponder() {} };

function host(type, frame, props, ...children) {
  const fiber = {
    tag: 5,
    type,
    memoizedProps: props,
    stateNode: { frame },
    child: children[0] ?? null,
    sibling: null,
    return: null,
  };
  children.forEach((child, at) => Object.assign(child, { return: fiber, sibling: children[at + 1] ?? null }));
  return fiber;
}

const button = (testID, y) => host('RCTView', { x: 0, y, width: 200, height: 40 }, { ...PRESSABLE, testID });

function readUnder(sheetFrame, stackPresentation) {
  const root = host(
    'RNSScreenStack',
    SCREEN,
    {},
    host('RNSScreen', SCREEN, { stackPresentation: 'push' }, button('behind', 10)),
    host('RNSModalScreen', sheetFrame, { stackPresentation }, button('inside', sheetFrame.y + 100)),
  );
  const keys = new Map();
  const keyOf = (fiber) => keys.get(fiber) ?? keys.set(fiber, String(keys.size)).get(fiber);
  const platform = corrected(
    { screen: SCREEN, keyOf, measure: (fiber) => fiber.stateNode.frame },
    { sheets: true, animations: true },
  );
  const elements = describeElements(readHostTree([root], platform), {
    typed: new Map(),
    isUncertain: (fiber) => platform.isUncertain(fiber),
  });
  return { ...Object.fromEntries(elements.map((element) => [element.testID, element])), notes: platform.notes };
}

test('a sheet is moved down by its inset, and the correction is announced', () => {
  const { inside, notes } = readUnder({ ...SCREEN, height: 806 }, 'modal');
  expect(inside.touchAt).toEqual({ x: 100, y: 188 });
  expect(notes).toEqual([expect.stringContaining('68 pt')]);
});

test('the screen that shows behind a form sheet is blocked', () => {
  const { inside, behind } = readUnder({ ...SCREEN, height: 437 }, 'formSheet');
  expect(inside.frame.y).toBe(537);
  expect(behind).toMatchObject({ blockedBy: 'a modal screen' });
});

test.for([
  ['fills the screen', SCREEN, 100, undefined],
  ['is measured in screen coordinates already', { ...SCREEN, y: 68, height: 806 }, 168, undefined],
  ['is centred, as on an iPad', { ...SCREEN, width: 300, height: 500 }, 100, true],
])('a sheet that %s is not moved', ([, frame, y, approximate]) => {
  const { inside, notes } = readUnder(frame, 'modal');
  expect([inside.frame.y, inside.approximate, notes]).toEqual([y, approximate, []]);
});

test('a text that the renderer did not measure is counted', () => {
  const unsized = [];
  const platform = { screen: SCREEN, keyOf: () => '1', measure: (fiber) => fiber.stateNode.frame };
  const root = host('RCTView', SCREEN, {}, host('RCTText', undefined, {}));
  describeElements(readHostTree([root], platform), { typed: new Map() }, unsized);
  expect(unsized).toMatchObject([{ name: 'RCTText' }]);
});
