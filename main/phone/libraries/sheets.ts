// A screen of react-native-screens that is presented as `formSheet`, which Android shows as a bottom sheet.
import { TOUCH_SLOP } from '../ui/touch.ts';
import type { Ui } from '../ui/ui.ts';
import { ancestry, nativeNodes, type Props, type ShadowNode, type View } from '../ui/view.ts';

const FITS_CONTENT = -1;
/** A drag of this much moves the sheet to its next height. */
const TURN = 48;

export const isSheet = ({ props }: { props: Props }): boolean => props.stackPresentation === 'formSheet';

const detentsOf = ({ props }: { props: Props }) => (props.sheetAllowedDetents as number[] | undefined) ?? [1];
const detentOf = (screen: View) => screen.state.value ?? Number(screen.props.sheetInitialDetent ?? 0);
const dismiss = (ui: Ui, screen?: View) => screen && ui.send(screen, 'topDismissed', { dismissCount: 1 });

export function sheetStyle(screen: View, ui: Ui): Props {
  const detent = detentsOf(screen)[detentOf(screen)] ?? 1;
  const room = ui.windowSize.height - ui.handset.insets.top;
  const radius = Math.max(0, Number(screen.props.sheetCornerRadius ?? 0));
  return {
    top: undefined,
    height: Math.min(room, detent === FITS_CONTENT ? (screen.state.contentHeight ?? 0) : detent * room),
    // The sheet rides on the keyboard.
    bottom: ui.focus.keyboardShown && ui.handset.config.edgeToEdge && detent < 1 ? ui.handset.keyboard.height : 0,
    borderTopLeftRadius: radius,
    borderTopRightRadius: radius,
    overflow: 'hidden',
  };
}

/** A sheet that fits its content learns its height from the layout before. */
export function fitSheet(ui: Ui, screen: View): void {
  if (detentsOf(screen)[0] !== FITS_CONTENT) return;
  const height = screen.children.find(({ name }) => name === 'RNSScreenContentWrapper')?.frame.height;
  if (height === screen.state.contentHeight) return;
  screen.state.contentHeight = height;
  ui.refreshSoon(screen.family.rootTag);
}

/** What dims the screen under a stack's top sheet. A tap on it closes the sheet. */
export function scrim(ui: Ui, stack: View, top?: ShadowNode): ShadowNode[] {
  if (!top || !isSheet(top)) return [];
  const detent = top.family.state.value ?? Number(top.props.sheetInitialDetent ?? 0);
  if (detent <= Number(top.props.sheetLargestUndimmedDetent ?? -1)) return [];
  const { node } = nativeNodes(stack.family.rootTag, (stack.state.kept ??= new Map()));
  const onClick = () => dismiss(ui, top.family.view);
  return [node('RNSScrim', { key: 'scrim', position: 'absolute', inset: 0, backgroundColor: 0x4d000000, onClick })];
}

/** A drag moves a sheet between its heights, and closes it from the lowest. It moves when the finger lifts. */
export function followSheetDrags(ui: Ui): void {
  let [startY, startsScrolled] = [0, false];
  ui.on('keyboard', () => {
    for (const window of ui.windows()) ui.refreshSoon(window.family.rootTag);
  });
  ui.on('touch', (phase, _finger, at, target) => {
    const screen = ancestry(target).find(isSheet);
    if (!screen) return;
    if (phase === 'down') [startY, startsScrolled] = [at.y, ancestry(target).some(({ state }) => state.offset)];
    const moved = at.y - startY;
    if (startsScrolled || Math.abs(moved) <= TOUCH_SLOP || (ui.touches.isScrolling && moved < 0)) return;
    if (phase !== 'up' || Math.abs(moved) < TURN) return;
    ui.touches.take();
    const index = Math.min(detentsOf(screen).length - 1, detentOf(screen) - Math.sign(moved));
    if (index < 0) return dismiss(ui, screen);
    if (index === detentOf(screen)) return;
    screen.state.value = index;
    ui.refresh(screen);
    ui.send(screen, 'topSheetDetentChanged', { index, isStable: true });
  });
}
