import { setTimeout as delay } from 'node:timers/promises';
import type { Point } from '../../../shared/geometry.ts';
import { dumpHierarchy } from '../adb/uiautomator.ts';
import { paint } from '../paint/paint.ts';
import { JsContext } from '../run/js-context.ts';
import type { ScreenInput, TouchPhase } from '../run/protocol.ts';
import { closeDialog, DIALOG_BUTTONS, showDialog, type Dialog } from '../ui/dialog.ts';
import { Images } from '../ui/images.ts';
import { inputOf } from '../ui/input.ts';
import { Ui } from '../ui/ui.ts';
import { nativeNodes } from '../ui/view.ts';
import { CORE_WIDGETS } from '../ui/widgets/index.ts';
import type { Trouble } from './app.ts';
import type { RunThread } from './run-thread.ts';
import type { System } from './system.ts';

const LAUNCHER_ROOT = 1;
const LAUNCHER = 'com.android.launcher3/com.android.launcher3.uioverrides.QuickstepLauncher';
const PERMISSIONS =
  'com.google.android.permissioncontroller/com.android.permissioncontroller.permission.ui.GrantPermissionsActivity';
/** Android's `input` waits for the UI thread and not for JS, so a busy app must not hold it for long. */
const INPUT_PATIENCE_MS = 1500;

/** What is on the glass: the app, the launcher, and the system's dialogs over either. */
export class Display implements ScreenInput {
  /** The system's own windows. */
  readonly ui: Ui;
  /** The activity of the system dialog that is showing. */
  #dialogOwner?: string;
  /** Input that the app's thread is too busy to take; more does not wait for it again. */
  #backlog?: Promise<unknown>;

  constructor(private readonly system: System) {
    const { app, handset } = system;
    this.ui = new Ui(
      new JsContext(app.log),
      handset,
      CORE_WIDGETS,
      new Images(() => Promise.reject(new Error('The system has no images.'))),
    );
    this.ui.on('configuration', () => this.#showLauncher());
    app.on('trouble', (trouble) => this.#showTrouble(trouble));
    app.on('killed', () => closeDialog(this.ui));
  }

  /** `package/activity`. */
  get focusedActivity(): string {
    const { packageName } = this.system.app;
    return (
      this.#dialogOwner ??
      (this.system.handset.config.foreground ? `${packageName}/${packageName}.MainActivity` : LAUNCHER)
    );
  }

  get keyboardShown(): boolean {
    return Boolean(this.#inFront) && this.system.app.keyboardShown;
  }

  /** RGBA. */
  async pixels(): Promise<Buffer> {
    const { app, handset } = this.system;
    const { config } = handset;
    const frame = config.foreground && app.thread?.hasContext ? await app.thread.read('pixels') : undefined;
    if (config !== handset.config) return this.pixels();
    return Buffer.from(frame && !this.#dialogOwner ? frame : paint(this.ui, frame));
  }

  async hierarchy(): Promise<string> {
    return (await this.#inFront?.read('hierarchy')) ?? dumpHierarchy(this.ui, this.focusedActivity.split('/')[0] ?? '');
  }

  touch(phase: TouchPhase, finger: number, at: Point & { timeMs?: number }): Promise<void> {
    return this.#deliver(
      this.#inFront?.calls.ask('touch', phase, finger, at) ?? inputOf(this.ui).touch(phase, finger, at),
    );
  }

  type(text: string): Promise<void> {
    return this.#deliver(this.#inFront?.calls.ask('type', text));
  }

  async pressKey(name: string, held: string[] = []): Promise<void> {
    if (name === 'HOME' || name === 'APP_SWITCH') {
      closeDialog(this.ui);
      this.system.configure({ foreground: false });
    } else
      await this.#deliver(this.#inFront?.calls.ask('pressKey', name, held) ?? inputOf(this.ui).pressKey(name, held));
  }

  askPermission(title: string): Promise<boolean> {
    return new Promise((resolve) =>
      this.#showDialog(
        PERMISSIONS,
        { title, buttonPositive: 'Allow', buttonNegative: 'Don’t allow', cancelable: true },
        (key) => resolve(key === DIALOG_BUTTONS.buttonPositive),
      ),
    );
  }

  /** The app's thread, if it is what input goes to. */
  get #inFront(): RunThread | undefined {
    const { thread } = this.system.app;
    return this.system.handset.config.foreground && !this.#dialogOwner && thread?.hasContext ? thread : undefined;
  }

  async #deliver(taken?: Promise<unknown>): Promise<void> {
    if (!taken || this.#backlog) return;
    if (await Promise.race([taken.then(() => true), delay(INPUT_PATIENCE_MS, false)])) return;
    this.#backlog = taken.finally(() => (this.#backlog = undefined));
  }

  #showDialog(owner: string, dialog: Dialog, onClose: (key?: number) => void): void {
    closeDialog(this.ui);
    this.#dialogOwner = owner;
    showDialog(this.ui, dialog, (key) => {
      this.#dialogOwner = undefined;
      onClose(key);
    });
  }

  #showTrouble(trouble: Trouble | undefined): void {
    const { app } = this.system;
    if (!trouble) return closeDialog(this.ui);
    this.#showDialog(
      `${app.packageName}/${app.packageName}.MainActivity`,
      { ...trouble, buttonPositive: 'Reload', buttonNegative: 'Dismiss' },
      (key) => {
        if (key === DIALOG_BUTTONS.buttonPositive) void app.start();
      },
    );
  }

  #showLauncher(): void {
    const { system } = this;
    if (system.handset.config.foreground) return this.ui.commit(LAUNCHER_ROOT, []);
    const { node, box, text } = nativeNodes(LAUNCHER_ROOT);
    const { packageName } = system.app;
    const icon = node(
      'NativeButton',
      { alignItems: 'center', gap: 8, accessibilityLabel: packageName, onClick: () => void system.launch() },
      box({ width: 60, height: 60, borderRadius: 30, backgroundColor: 0xff80cbc4 }),
      text(packageName, { fontSize: 12, color: 0xffffffff }),
    );
    this.ui.commit(LAUNCHER_ROOT, [
      box(
        { flex: 1, padding: 32, paddingTop: 96, alignItems: 'flex-start', backgroundColor: 0xff1f3140 },
        ...(system.isInstalled ? [icon] : []),
      ),
    ]);
  }
}
