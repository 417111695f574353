// The virtual phone is an Android. These fibers have the shapes and frames that iOS, and other Androids, give.
import { expect, test } from 'vitest';
import { corrected } from '../../main/probe/screen/corrections.ts';
import { describeElements } from '../../main/probe/screen/elements.ts';
import { readHostTree } from '../../main/probe/screen/host-tree.ts';
import { NativeState } from '../../main/probe/screen/native-state.ts';
import { commandFor } from '../../main/probe/screen/scroll-insets.ts';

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
  return read(root);
}

function read(root, { iosMajor = 18, native = new NativeState(), misses = { sheets: true, animations: true } } = {}) {
  const keys = new Map();
  const keyOf = (fiber) => keys.get(fiber) ?? keys.set(fiber, String(keys.size)).get(fiber);
  const system = { iosMajor: misses.statusBar ? undefined : iosMajor, flattensViews: true };
  const platform = corrected(
    { screen: SCREEN, system, keyOf, measure: (fiber) => fiber.stateNode.frame },
    misses,
    native,
  );
  const elements = describeElements(readHostTree([root], platform), {
    typed: new Map(),
    isUncertain: (fiber) => platform.isUncertain(fiber),
  });
  const named = Object.fromEntries(elements.map((element) => [element.testID ?? element.label, element]));
  return { ...named, notes: platform.notes };
}

const page = (...children) => host('RCTView', SCREEN, {}, ...children);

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

test.for([
  ['RCTModalHostView', { presentationStyle: 'pageSheet' }, 812, 104],
  ['RNSModalScreen', { stackPresentation: 'modal' }, 812, 104],
  ['RNSModalScreen', { stackPresentation: 'fullScreenModal' }, 874, 42],
])('a %s %o that is written under a header is placed by its size alone', ([name, props, height, y]) => {
  const content = host('RCTView', { ...SCREEN, height }, {}, button('inside', 22));
  const { inside } = read(page(host(name, { ...SCREEN, y: 116, height }, props, content)));
  expect(inside.touchAt.y).toBe(y);
});

test('a keyboard bar lies on the top of the keyboard of the field that names it, and nowhere else', () => {
  const frame = { ...SCREEN, height: 40 };
  const root = page(
    button('field', 0),
    host('RCTInputAccessoryView', frame, { nativeID: 'bar' }, host('RCTSafeAreaView', frame, {}, button('done', 0))),
  );
  const withKeyboardFor = (id) => {
    const keyboard = () => ({ ...SCREEN, y: 500, height: 374 });
    return read(root, { native: Object.assign(new NativeState(), { keyboard, focusedBarId: () => id }) });
  };
  expect(withKeyboardFor('bar')).toMatchObject({ done: { touchAt: { y: 520 } }, field: { touchAt: { y: 20 } } });
  expect(withKeyboardFor('another').done).toBeUndefined();
  expect(read(root).done).toBeUndefined();
});

const tabs = (titles, ...content) =>
  host(
    'RNSTabsHostIOS',
    SCREEN,
    { navStateRequest: { selectedScreenKey: titles[0] } },
    ...titles.map((title, at) => host('RNSTabsScreenIOS', SCREEN, { title, screenKey: title }, ...(at ? [] : content))),
  );

test('the tabs of iOS 26 lie in a pill in the middle, and older ones share the width', () => {
  // The centres of the buttons in a dump of iOS 26.5.
  expect(read(tabs(['A', 'B', 'C']), { iosMajor: 26 })).toMatchObject({
    A: { touchAt: { x: 115, y: 822 } },
    B: { touchAt: { x: 201, y: 822 } },
    C: { touchAt: { x: 287, y: 822 } },
  });
  expect(read(tabs(['A', 'B', 'C'])).A.touchAt).toEqual({ x: 67, y: 815.5 });
});

test('a row under the tab bar takes no touch there', () => {
  expect(read(tabs(['A', 'B'], button('row', 800))).row.blockedBy).toBe('the tab bar');
  expect(read(tabs(['A', 'B'], button('row', 800)), { iosMajor: 26 }).row.touchAt.x).toBeLessThan(107);
});

test("a tab's list can scroll by the height of the bar, which no scroll command reaches", () => {
  const list = host('RCTScrollView', SCREEN, { testID: 'list' }, host('RCTScrollContentView', SCREEN, {}));
  expect(read(tabs(['A', 'B'], list)).list.scroll).toMatchObject({ offset: 0, max: 83, runsUnderBars: true });
  const insets = { start: 116, end: 83, own: { start: 0, end: 0 } };
  const commands = [
    [900, 0],
    [900, 417],
    [0, 116],
    [0, 300],
  ].map(([wanted, offset]) => commandFor(wanted, offset, 500, insets));
  expect(commands).toEqual([301, undefined, undefined, 0]);
});

test('a list under a large title is at its top while its content begins below the title', () => {
  const content = host('RCTScrollContentView', { ...SCREEN, y: 158, height: 1000 }, {});
  const list = host('RCTScrollView', SCREEN, { testID: 'list', contentInsetAdjustmentBehavior: 'automatic' }, content);
  const header = host('RNSScreenStackHeaderConfig', { ...SCREEN, y: 62, height: 96 }, {});
  expect(read(host('RNSScreen', SCREEN, {}, list, header)).list.scroll).toMatchObject({ offset: 0, max: 284 });
});

test('Back is in the row above a large title, and answers to the title of the screen before', () => {
  const header = (title) => host('RNSScreenStackHeaderConfig', { ...SCREEN, y: 62, height: 96 }, { title });
  const screen = (title) => host('RNSScreen', SCREEN, { stackPresentation: 'push' }, header(title));
  const { Back } = read(host('RNSScreenStack', SCREEN, {}, screen('Inbox'), screen('Message')));
  expect(Back).toMatchObject({ touchAt: { y: 84 }, aliases: ['Navigate up', 'Inbox'], approximate: true });
});

test('on iOS a view that is too faint to see takes no touch', () => {
  const under = (opacity) => read(page(button('under', 0), host('RCTView', SCREEN, { style: { opacity } }))).under;
  expect([under(0.005).touchAt, under(0.5).touchAt]).toEqual([{ x: 100, y: 20 }, undefined]);
});

test.for([
  ['below the status bar', {}, { y: 0, height: 802 }, 24],
  ['under the bar, as Android 15 forces', {}, { y: -24 }, 24],
  ['under the bar, and resized for the keyboard', {}, { y: -24, height: 500 }, 24],
  ['with the bar hidden', {}, { y: 0 }, 0],
  ['edge to edge before 0.86', { isEdgeToEdge: true }, { y: -52 }, 52],
  ['edge to edge from 0.86', { isEdgeToEdge: true }, { y: 0 }, 0],
  ['edge to edge on Paper, whose root is flattened', { isEdgeToEdge: true, isPaper: true }, undefined, 24],
])('an Android root %s', ([, bar, root, shift]) => {
  const misses = { statusBar: { height: 24, ...bar } };
  const { inside } = read(host('RCTView', root && { ...SCREEN, ...root }, {}, button('inside', 100)), { misses });
  expect(inside.frame.y).toBe(100 + shift);
});

test('an Android root beside a cutout is moved across too', () => {
  const root = host('RCTView', { ...SCREEN, x: -48, y: -24 }, {}, button('inside', 100));
  expect(read(root, { misses: { statusBar: { height: 24 } } }).inside.frame).toMatchObject({ x: 48, y: 124 });
});

test.for([
  ['clear of the bar', {}, {}, 24],
  ['with a translucent bar', {}, { statusBarTranslucent: true }, 0],
  ['in an edge-to-edge app', { isEdgeToEdge: true }, {}, 0],
])('an Android modal %s', ([, bar, props, shift]) => {
  const frame = { ...SCREEN, height: 826 };
  const modal = host('RCTModalHostView', frame, props, host('RCTView', frame, {}, button('inside', 100)));
  const root = host('RCTView', { ...SCREEN, y: -24 }, {}, modal);
  expect(read(root, { misses: { statusBar: { height: 24, ...bar } } }).inside.frame.y).toBe(100 + shift);
});
