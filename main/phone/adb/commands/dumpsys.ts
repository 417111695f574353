import type { System } from '../../system/system.ts';
import type { Command } from '../shell.ts';
import { lines, subcommands } from './kit.ts';

/** What a small app's debug build takes with no debugger. The phone's real memory says nothing about a device's. */
const IDLE_KB = { native: 70_000, other: 60_000 };

/** The lines of `dumpsys` that tools read, in Android 15's form. */
export function dumpsys({ handset, display, app }: System): Command {
  function window() {
    const { screen, screenPx, insets, keyboard, config } = handset;
    const { keyboardShown, focusedActivity } = display;
    const source = (id: number, type: string, y: number, height: number, visible = true) =>
      `    InsetsSource id=${id} type=${type} frame=${visible ? handset.bounds({ ...screen, y, height }) : '[0,0][0,0]'} visible=${visible}`;
    return lines([
      'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
      '  Display: mDisplayId=0',
      `    init=${config.panelPx.width}x${config.panelPx.height} ${config.densityDpi}dpi cur=${screenPx.width}x${screenPx.height} app=${screenPx.width}x${screenPx.height}`,
      `  mCurrentFocus=Window{1 u0 ${focusedActivity}}`,
      `  mFocusedApp=ActivityRecord{2 u0 ${focusedActivity} t1}`,
      `    mRotation=${config.rotation} mDeferredRotationPauseCount=0`,
      source(1, 'statusBars', 0, insets.top),
      source(2, 'navigationBars', screen.height - insets.bottom, insets.bottom),
      source(3, 'ime', keyboard.y, keyboard.height, keyboardShown),
    ]);
  }
  function meminfo(name = '') {
    if (!app.pid || (name !== app.packageName && name !== String(app.pid))) return `No process found for: ${name}\n`;
    const native = IDLE_KB.native + (app.thread?.heldKb ?? 0);
    const row = (label: string, kb: number) => `${label.padStart(21)} ${String(kb).padStart(8)}`;
    return lines([
      'Applications Memory Usage (in Kilobytes):',
      `** MEMINFO in pid ${app.pid} [${app.packageName}] **`,
      ' App Summary',
      '                       Pss(KB)',
      row('Native Heap:', native),
      row('Private Other:', IDLE_KB.other),
      row('TOTAL PSS:', native + IDLE_KB.other),
    ]);
  }
  return subcommands({
    window,
    meminfo,
    input_method: () =>
      lines([`  mInputShown=${display.keyboardShown}`, `  mIsInputViewShown=${display.keyboardShown}`]),
    input: () => `      SurfaceOrientation: ${handset.config.rotation}\n`,
    activity: () => `  topResumedActivity=ActivityRecord{2 u0 ${display.focusedActivity} t1}\n`,
    package: (name) =>
      name === app.packageName
        ? lines([
            `  Package [${name}] (1):`,
            '    runtime permissions:',
            ...handset.config.permissions.map((permission) => `      ${permission}: granted=true`),
          ])
        : `Unable to find package: ${name}\n`,
  });
}
