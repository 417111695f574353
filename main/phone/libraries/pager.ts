import { TOUCH_SLOP } from '../ui/touch.ts';
import type { Ui } from '../ui/ui.ts';
import { ancestry, type Touch, type View } from '../ui/view.ts';
import type { Library } from './library.ts';

const PAGER = 'RNCViewPager';
/** A drag of this much of a page turns it. */
const PAGE_TURN = 0.15;

const pageOf = ({ state, props }: View) => state.page ?? Number(props.initialPage ?? 0);

function select(ui: Ui, pager: View, position: number): void {
  if (position < 0 || position >= pager.children.length || position === pager.state.page) return;
  pager.state.page = position;
  ui.send(pager, 'topPageScroll', { position, offset: 0 });
  ui.send(pager, 'topPageSelected', { position });
}

function report(ui: Ui, pager: View, pageScrollState: 'dragging' | 'settling' | 'idle'): void {
  if (pager.state.reported === pageScrollState) return;
  pager.state.reported = pageScrollState;
  ui.send(pager, 'topPageScrollStateChanged', { pageScrollState });
}

function followSwipe(ui: Ui, pager: View, { phase, target, delta: { x, y } }: Touch): void {
  const innermost = ancestry(target).find(({ name, props }) => name === PAGER && props.scrollEnabled !== false);
  if (pager !== innermost || ui.touches.isScrolling) return;
  const isVertical = pager.props.orientation === 'vertical';
  const [along, across, length] = isVertical ? [y, x, pager.frame.height] : [x, y, pager.frame.width];
  if (pager.state.reported !== 'dragging' && Math.abs(along) <= Math.max(TOUCH_SLOP, Math.abs(across))) return;
  ui.touches.take();
  report(ui, pager, phase === 'move' ? 'dragging' : 'settling');
  if (phase === 'up' && Math.abs(along) > length * PAGE_TURN) select(ui, pager, pageOf(pager) - Math.sign(along));
  if (phase !== 'move') report(ui, pager, 'idle');
}

/** react-native-pager-view. Every page is laid out over the whole pager, and only native code knows which one shows. */
export const pager: Library = {
  package: 'react-native-pager-view',
  versions: '>=6',
  widgets: {
    [PAGER]: {
      shown: (view) => view.children.slice(pageOf(view), pageOf(view) + 1),
      mounted: (ui, view) => select(ui, view, pageOf(view)),
      touched: followSwipe,
      commands: { setPage: select, setPageWithoutAnimation: select },
    },
  },
};
