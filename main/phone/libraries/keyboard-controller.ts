import { noops } from '../modules/host.ts';
import { FRAME_MS } from '../run/js-context.ts';
import type { Run } from '../run/run.ts';
import { screenRect, shownChildren } from '../ui/geometry.ts';
import type { Ui } from '../ui/ui.ts';
import { ancestry, descendants, type View, type Widget } from '../ui/view.ts';
import { plainViews } from '../ui/widgets/index.ts';
import { caretOf, selectionOf } from '../ui/widgets/text-input.ts';
import type { Library } from './library.ts';

const PROVIDER = 'KeyboardControllerView';
const NONE = -1;
/** What Android's keyboard reports. This one opens at once. */
const DURATION_MS = 285;

const providers = (ui: Ui) =>
  ui
    .windows()
    .flatMap((window) => (window.parent ? [] : descendants(window)))
    .filter(({ name, props }) => name === PROVIDER && props.enabled !== false);

const inputsIn = (view: View): View[] =>
  view.name === 'AndroidTextInput' && view.props.editable !== false ? [view] : shownChildren(view).flatMap(inputsIn);

/** The inputs that the toolbar's arrows go through. */
function neighbours(input: View): View[] {
  const group = ancestry(input).find(
    ({ name, parent, widget }) => name === 'KeyboardToolbarGroupView' || !parent || widget.isWindow,
  );
  return group ? inputsIn(group) : [];
}

function reportLayout(ui: Ui, provider: View): void {
  const input = ui.focus.view;
  const { x, y, width, height } = input ? screenRect(input) : { x: 0, y: 0, width: 0, height: 0 };
  const event = {
    target: input?.family.tag ?? NONE,
    parentScrollViewTarget: ancestry(input).find(({ widget }) => widget.scrollAxis === 'y')?.family.tag ?? NONE,
    layout: { x: input?.frame.x ?? 0, y: input?.frame.y ?? 0, width, height, absoluteX: x, absoluteY: y },
  };
  if (provider.state.reported !== (provider.state.reported = JSON.stringify(event)))
    ui.send(provider, 'topFocusedInputLayoutChanged', event);
}

function reportSelection(ui: Ui, provider: View, input: View): void {
  const caret = caretOf(ui, input);
  const at = { x: caret?.x ?? 0, y: caret ? caret.y + caret.height : 0 };
  const { start, end } = selectionOf(input);
  ui.send(provider, 'topFocusedInputSelectionChanged', {
    target: input.family.tag,
    selection: { start: { ...at, position: start }, end: { ...at, position: end } },
  });
}

function followKeyboard({ js, ui }: Run): void {
  let target = NONE;

  function move(shown: boolean): void {
    const { handset, focus } = ui;
    target = focus.family?.tag ?? target;
    // The navigation bar counts as keyboard only where the app draws under it.
    const heightFor = ({ props }: View) =>
      shown ? handset.keyboard.height - (props.navigationBarTranslucent ? 0 : handset.insets.bottom) : 0;
    for (const provider of providers(ui)) {
      const event = { height: heightFor(provider), duration: DURATION_MS, target };
      const announce = (tense: string) =>
        js.emit(`KeyboardController::keyboard${tense}${shown ? 'Show' : 'Hide'}`, {
          ...event,
          timestamp: Date.now(),
          type: focus.view?.props.keyboardType ?? 'default',
          appearance: handset.config.night ? 'dark' : 'light',
        });
      const send = (type: string) => ui.send(provider, type, { ...event, progress: Number(shown) });
      announce('Will');
      send('topKeyboardMoveStart');
      // Handlers make room on one frame and scroll into it on the next, so they are told more than once.
      const steps = ['topKeyboardMove', 'topKeyboardMove', 'topKeyboardMove', 'topKeyboardMoveEnd'];
      const next = () => {
        const type = steps.shift();
        if (focus.keyboardShown !== shown) return;
        if (!type) return announce('Did');
        send(type);
        js.schedule(next, FRAME_MS);
      };
      js.post(next);
    }
  }

  ui.on('keyboard', move);
  ui.on('focus', (input) => {
    for (const provider of providers(ui)) {
      reportLayout(ui, provider);
      if (input) reportSelection(ui, provider, input);
    }
    if (!input) return;
    const all = neighbours(input);
    js.emit('KeyboardController::focusDidSet', { current: all.indexOf(input), count: all.length });
    if (ui.focus.keyboardShown) move(true);
  });
  ui.on('event', (family, type, payload) => {
    const input = ui.focus.view;
    if (!input || family !== input.family || (type !== 'topChange' && type !== 'topSelectionChange')) return;
    for (const provider of providers(ui)) {
      reportLayout(ui, provider);
      if (type === 'topSelectionChange') reportSelection(ui, provider, input);
      else ui.send(provider, 'topFocusedInputTextChanged', { text: (payload as { text: string }).text });
    }
  });
}

/** Its children cover the screen, but are drawn under the keyboard. */
const overKeyboard: Widget = {
  style: ({ props }, { handset: { screen } }) =>
    props.visible ? { position: 'absolute', width: screen.width, height: screen.height } : { display: 'none' },
};

/** The keyboard's events and the focused input's. The keyboard takes no time to move, and no drag closes it. */
export const keyboardController: Library = {
  package: 'react-native-keyboard-controller',
  versions: '^1.12',
  modules(run) {
    const { js, ui } = run;
    let lastInput: View | undefined;
    ui.on('focus', (input) => void (lastInput = input ?? lastInput));
    followKeyboard(run);
    return {
      KeyboardController: {
        ...noops('setInputMode', 'setDefaultMode', 'preload'),
        getConstants: () => js.copy({ keyboardBorderRadius: 0 }),
        dismiss: (keepsFocus: boolean) => js.post(() => (keepsFocus ? ui.focus.showKeyboard(false) : ui.focus.set())),
        setFocusTo: (direction: 'next' | 'prev' | 'current') =>
          js.post(() => {
            const input = lastInput?.family.view;
            const all = input ? neighbours(input) : [];
            const wanted = input && all[all.indexOf(input) + { next: 1, prev: -1, current: 0 }[direction]];
            if (wanted) ui.focus.set(wanted);
          }),
        viewPositionInWindow: (tag: number) =>
          js.promise(() => {
            const view = ui.viewWithTag(tag);
            if (!view) throw Object.assign(new Error(`No view has the tag ${tag}.`), { code: 'E_VIEW_NOT_FOUND' });
            return js.copy(screenRect(view));
          }),
      },
      StatusBarManagerCompat: noops('setHidden', 'setColor', 'setTranslucent', 'setStyle'),
    };
  },
  widgets: {
    ...plainViews('KeyboardGestureArea', 'KeyboardBackgroundView', 'KeyboardToolbarGroupView'),
    OverKeyboardView: overKeyboard,
    ClippingScrollViewDecoratorView: { extraScroll: ({ props }) => Number(props.contentInsetBottom) || 0 },
    [PROVIDER]: {
      commands: {
        synchronizeFocusedInputLayout(ui, view) {
          reportLayout(ui, view);
          ui.js.emit('KeyboardController::layoutDidSynchronize', {});
        },
      },
    },
  },
};
