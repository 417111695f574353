import type { Point } from '../../../shared/geometry.ts';
import { TOUCH_SLOP } from '../ui/touch.ts';
import type { Ui } from '../ui/ui.ts';
import { ancestry, type View } from '../ui/view.ts';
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

function followSwipes(ui: Ui): void {
  let start: Point = { x: 0, y: 0 };
  ui.on('touch', (phase, _finger, at, target) => {
    if (phase === 'down') start = at;
    const pager = ancestry(target).find(({ name, props }) => name === PAGER && props.scrollEnabled !== false);
    if (!pager || ui.touches.isScrolling) return;
    const [dx, dy] = [at.x - start.x, at.y - start.y];
    const isVertical = pager.props.orientation === 'vertical';
    const [along, across, length] = isVertical ? [dy, dx, pager.frame.height] : [dx, dy, pager.frame.width];
    if (pager.state.reported !== 'dragging' && Math.abs(along) <= Math.max(TOUCH_SLOP, Math.abs(across))) return;
    ui.touches.take();
    report(ui, pager, phase === 'move' ? 'dragging' : 'settling');
    if (phase === 'up' && Math.abs(along) > length * PAGE_TURN) select(ui, pager, pageOf(pager) - Math.sign(along));
    if (phase !== 'move') report(ui, pager, 'idle');
  });
}

/** react-native-pager-view. Every page is laid out over the whole pager, and only native code knows which one shows. */
export const pager: Library = {
  package: 'react-native-pager-view',
  versions: '>=6',
  modules({ ui }) {
    followSwipes(ui);
    return {};
  },
  widgets: {
    [PAGER]: {
      shown: (view) => view.children.slice(pageOf(view), pageOf(view) + 1),
      mounted: (ui, view) => select(ui, view, pageOf(view)),
      commands: { setPage: select, setPageWithoutAnimation: select },
    },
  },
};
