import { expect, test } from 'vitest';
import { dumpHierarchy } from '../adb/uiautomator.ts';
import { Handset } from '../handset.ts';
import { JsContext } from '../run/js-context.ts';
import { Ui } from '../ui/ui.ts';
import { nativeNodes } from '../ui/view.ts';
import { CORE_WIDGETS } from '../ui/widgets/index.ts';
import { tabs } from './tabs.ts';

test('before 4.25, only the focused tab is shown, and a tap on another asks JS for it', () => {
  const handset = new Handset({ panelPx: { width: 400, height: 800 }, densityDpi: 160, rotation: 0, fontScale: 1 });
  const ui = new Ui(new JsContext(() => {}), handset, Object.assign({}, CORE_WIDGETS, tabs.widgets), {});
  const asked = [];
  ui.on('event', (_family, type, { tabKey }) => type === 'topNativeFocusChange' && asked.push(tabKey));
  const { node, text } = nativeNodes(1);
  function render(focused) {
    const screens = ['one', 'two'].map((tabKey) =>
      node(
        'RNSBottomTabsScreen',
        { key: tabKey, tabKey, title: tabKey, isFocused: tabKey === focused },
        text(`page ${tabKey}`, {}),
      ),
    );
    ui.commit(1, [node('RNSBottomTabs', { key: 'host', flex: 1 }, ...screens)]);
  }
  const pages = () => dumpHierarchy(ui, 'app').match(/page \w+/g);

  render('one');
  for (const phase of ['down', 'up']) ui.touches.handle(phase, 0, { x: 300, y: 740 });
  expect([asked, pages()]).toEqual([['two'], ['page one']]);
  render('two');
  expect(pages()).toEqual(['page two']);
});
