import type { Rect } from '../../../shared/geometry.ts';
import type { ProbeContext } from '../context.ts';
import { Listeners } from '../listeners.ts';
import { isAndroid } from './renderers.ts';

interface KeyboardFrame {
  screenY: number;
  height: number;
}

interface Emitter {
  addListener(type: string, listener: (event: never) => void): { remove(): void };
}

/** Modules that open a window of the system's, with the methods that do. */
const DIALOGS: Record<string, string[]> = {
  'Libraries/Alert/Alert.js': ['alert', 'prompt'],
  'Libraries/ActionSheetIOS/ActionSheetIOS.js': ['showActionSheetWithOptions', 'showShareActionSheetWithOptions'],
  'Libraries/Share/Share.js': ['share'],
};

/** iOS sends no keyboard event until it has a listener, and React Native only adds one when `Keyboard` loads. */
function observeKeyboard({ modules, hooks }: ProbeContext): void {
  if (isAndroid(modules)) return;
  const observer = modules.native<{ addListener(type: string): void; removeListeners(count: number): void }>(
    'KeyboardObserver',
  );
  hooks.add(() => {
    observer?.addListener('keyboardDidShow');
    return () => observer?.removeListeners(1);
  });
}

/** What the system tells the app about the keyboard and the windows over it, which saves asking the device. */
export class SystemSigns {
  readonly changes = new Listeners();
  private keyboardFrame?: KeyboardFrame | null;
  private appState = 'active';
  private focus: 'held' | 'lost' | 'explained' = 'held';
  private openedDialog = false;
  private wasAway = false;
  private readonly watched = new Set<string>();

  constructor(private readonly context: ProbeContext) {
    context.whenBooted(() => {
      const emitter = context.modules.defaultOf<Emitter>('Libraries/EventEmitter/RCTDeviceEventEmitter.js');
      const on = <Event>(type: string, listener: (event: Event) => unknown) => {
        const guarded = new Listeners<Event>();
        guarded.add(listener);
        guarded.add(() => this.changes.emit());
        context.hooks.add(() => {
          const subscription = emitter?.addListener(type, (event) => guarded.emit(event));
          return () => subscription?.remove();
        });
      };
      const showKeyboard = (event: { endCoordinates: KeyboardFrame }) => (this.keyboardFrame = event.endCoordinates);
      on('keyboardWillShow', showKeyboard);
      on('keyboardDidShow', showKeyboard);
      on('keyboardDidHide', () => (this.keyboardFrame = null));
      on('didUpdateDimensions', () => {});
      on<{ app_state: string }>('appStateDidChange', (event) => (this.appState = event.app_state));
      on<boolean>('appStateFocusChange', (hasFocus) => {
        this.focus = hasFocus ? 'held' : 'lost';
        if (hasFocus) this.openedDialog = false;
      });
      context.hooks.add(() => {
        // Nothing that was heard before the hooks came out can be relied on.
        const appState = context.modules.defaultOf<{ currentState?: string }>('Libraries/AppState/AppState.js');
        this.appState = appState?.currentState ?? 'active';
        this.keyboardFrame = undefined;
        return () => (this.wasAway = true);
      });
      observeKeyboard(context);
      this.watchDialogs();
    });
  }

  get isInBackground(): boolean {
    return this.appState === 'background';
  }

  keyboard(screen: Rect): Rect | undefined {
    const frame =
      this.keyboardFrame === undefined
        ? this.context.modules
            .defaultOf<{ metrics?(): KeyboardFrame | undefined }>('Libraries/Components/Keyboard/Keyboard.js')
            ?.metrics?.()
        : this.keyboardFrame;
    if (!frame || frame.height <= 0) return undefined;
    const y = frame.screenY > 0 ? Math.min(frame.screenY, screen.height - frame.height) : screen.height - frame.height;
    return { x: 0, y, width: screen.width, height: screen.height - y };
  }

  /** Why a window of the system's may be in front. On Android the app's own modal takes the focus too. */
  obscured(hasModal: boolean): string | undefined {
    // These modules load on first use, which may have been just now.
    if (this.watchDialogs()) this.openedDialog = true;
    if (hasModal && this.focus === 'lost') this.focus = 'explained';
    if (this.isInBackground) return 'the app is in the background';
    if (this.openedDialog) return 'the app opened a system dialog';
    if (this.wasAway) return 'Appglass was not watching for a while';
    return this.appState === 'inactive' || this.focus === 'lost' ? 'the app has lost the focus' : undefined;
  }

  confirmInFront(): void {
    this.wasAway = false;
    this.openedDialog = false;
    this.appState = 'active';
    if (this.focus === 'lost') this.focus = 'explained';
  }

  /** True when it met a module for the first time. */
  private watchDialogs(): boolean {
    const { size } = this.watched;
    const opened = () => (this.openedDialog = true);
    for (const path of Object.keys(DIALOGS)) {
      const module =
        this.context.modules.defaultOf<Record<string, ((...args: unknown[]) => unknown) | undefined>>(path);
      if (!module || this.watched.has(path)) continue;
      this.watched.add(path);
      for (const name of DIALOGS[path] ?? [])
        this.context.hooks.wrap(
          module,
          name,
          (open) =>
            function (this: unknown, ...args) {
              opened();
              return open.apply(this, args);
            },
        );
    }
    return this.watched.size > size;
  }
}
