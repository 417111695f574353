import { Path2D } from '@napi-rs/canvas';
import { css } from '../paint/shapes.ts';
import type { Ui } from '../ui/ui.ts';
import { nativeNodes, type ShadowNode, type View, type Widget } from '../ui/view.ts';
import { plainViews } from '../ui/widgets/index.ts';
import type { Library } from './library.ts';
import { fitSheet, followSheetDrags, isSheet, scrim, sheetStyle } from './sheets.ts';

const TOOLBAR_HEIGHT = 56;
const SEE_THROUGH = /transparentModal|formSheet/i;

const hasNoToolbar = ({ props, parent }: View) => Boolean(props.hidden) || Boolean(parent && isSheet(parent));
const headerOf = (screen: View) =>
  screen.children.find((child) => child.name === 'RNSScreenStackHeaderConfig' && !hasNoToolbar(child));
const barHeight = ({ handset }: Ui) => handset.insets.top + TOOLBAR_HEIGHT;
/** A preloaded screen is in the stack but is not shown. */
const activeScreens = (stack: View) =>
  stack.children.filter(({ name, props }) => name !== 'RNSScrim' && props.activityState !== 0);

/** The toolbar's own views, which are in no React tree. */
function toolbar(ui: Ui, header: View, children: ShadowNode[]): ShadowNode[] {
  const { props, state, parent: screen } = header;
  const { node, text } = nativeNodes(header.family.rootTag, (state.kept ??= new Map()));
  const has = (type: string) => children.some((child) => child.props.type === type);
  const goesBack =
    screen?.parent?.state.firstScreen !== screen?.family &&
    !props.hideBackButton &&
    (!has('left') || props.backButtonInCustomView);
  const back = node('RNSBackButton', {
    key: 'back',
    position: 'absolute',
    left: 0,
    bottom: 0,
    width: TOOLBAR_HEIGHT,
    height: TOOLBAR_HEIGHT,
    accessibilityLabel: 'Navigate up',
    tintColor: props.color,
    onClick: () => screen && ui.send(screen, 'topHeaderBackButtonClicked'),
  });
  const title = text(props.title, {
    position: 'absolute',
    left: goesBack ? 72 : 16,
    right: has('right') ? 72 : 16,
    bottom: 0,
    height: TOOLBAR_HEIGHT,
    textAlignVertical: 'center',
    numberOfLines: 1,
    pointerEvents: 'none',
    fontSize: Number(props.titleFontSize) || 20,
    fontWeight: (props.titleFontWeight as string | undefined) ?? '500',
    fontFamily: props.titleFontFamily as string | undefined,
    color: props.titleColor,
  });
  state.goesBack = Boolean(goesBack);
  // A view on the left takes the title's place too, and React Navigation then draws the title in it.
  return [...(goesBack ? [back] : []), ...(props.title && !has('center') && !has('left') ? [title] : [])];
}

/** Tells screens when they come to the top of their stack and when they leave it. */
function announceTop(ui: Ui, stack: View): void {
  const [before, top] = [stack.state.topScreen, activeScreens(stack).at(-1)];
  if (before === top?.family) return;
  stack.state.topScreen = top?.family;
  for (const event of ['topWillDisappear', 'topDisappear']) if (before?.view) ui.send(before.view, event);
  for (const event of ['topWillAppear', 'topAppear']) if (top) ui.send(top, event);
  ui.send(stack, 'topFinishTransitioning');
}

const screen: Widget = {
  style(view, ui) {
    if (isSheet(view)) return sheetStyle(view, ui);
    const header = headerOf(view);
    return header && !header.props.translucent ? { paddingTop: barHeight(ui) } : {};
  },
  mounted(ui, view) {
    if (headerOf(view)) ui.send(view, 'topHeaderHeightChange', { headerHeight: barHeight(ui) });
  },
  laidOut: fitSheet,
};

/** react-native-screens: the native stack and its toolbar. Screens change with no transition. */
export const screens: Library = {
  package: 'react-native-screens',
  versions: '>=3',
  modules({ ui }) {
    followSheetDrags(ui);
    return { RNSModule: {} };
  },
  widgets: {
    ...plainViews('RNSScreenContentWrapper', 'RNSScreenFooter', 'RNSScreenNavigationContainer', 'RNSFullWindowOverlay'),
    RNSScreenStack: {
      nativeChildren(ui, view, children) {
        view.state.firstScreen = children[0]?.family;
        return scrim(
          ui,
          view,
          children.findLast(({ props }) => props.activityState !== 0),
        );
      },
      shown(view) {
        const active = activeScreens(view);
        const shown = active.slice(
          Math.max(
            0,
            active.findLastIndex(({ props }) => !SEE_THROUGH.test(String(props.stackPresentation))),
          ),
        );
        return shown.toSpliced(-1, 0, ...view.children.filter(({ name }) => name === 'RNSScrim'));
      },
      laidOut: announceTop,
    },
    RNSScreenContainer: { shown: activeScreens },
    RNSScreen: screen,
    RNSModalScreen: screen,
    RNSScreenStackHeaderConfig: {
      nativeChildren: toolbar,
      // The config is `box-none` in React, but the native toolbar takes touches.
      style: (view, ui) =>
        hasNoToolbar(view)
          ? { display: 'none' }
          : {
              top: 0,
              height: barHeight(ui),
              paddingTop: ui.handset.insets.top,
              paddingLeft: view.state.goesBack ? 72 : 16,
              paddingRight: 16,
              alignItems: 'center',
              pointerEvents: 'auto',
            },
    },
    RNSScreenStackHeaderSubview: { style: ({ props }) => (props.type === 'right' ? { marginLeft: 'auto' } : {}) },
    RNSScrim: { tapped: (_ui, view) => view.props.onClick?.() },
    RNSBackButton: {
      className: 'android.widget.ImageButton',
      tapped: (_ui, view) => view.props.onClick?.(),
      draw(pen, { props, isRtl }) {
        pen.strokeStyle = css(props.tintColor, '#222');
        pen.lineWidth = 2;
        pen.stroke(new Path2D(isRtl ? 'M20 28H35M28 21l7 7-7 7' : 'M36 28H21M28 21l-7 7 7 7'));
      },
    },
  },
};
