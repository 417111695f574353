import type { Ui } from './ui.ts';
import { nativeNodes, type ShadowNode } from './view.ts';

export const DIALOG_BUTTONS = { buttonNeutral: -3, buttonNegative: -2, buttonPositive: -1 } as const;
export type Dialog = { title?: string; message?: string; cancelable?: boolean } & Partial<
  Record<keyof typeof DIALOG_BUTTONS, string>
>;

const DIALOG_ROOT = 1001;
const TOAST_MS = { short: 2000, long: 3500 };

/** Dismisses the dialog that is showing, if one is. */
export function closeDialog(ui: Ui): void {
  ui.surfaces.get(DIALOG_ROOT)?.children[0]?.props.onDismiss?.();
}

function show(
  ui: Ui,
  title: string | undefined,
  cancelable: boolean,
  onDismiss: () => void,
  content: ShadowNode[],
): void {
  const { box, text } = nativeNodes(DIALOG_ROOT);
  const card = box(
    { padding: 20, gap: 12, borderRadius: 8, maxHeight: '100%', backgroundColor: 0xffffffff },
    text(title, { fontSize: 20, fontWeight: '500', color: 0xff222222 }),
    ...content,
  );
  closeDialog(ui);
  ui.commit(DIALOG_ROOT, [
    box(
      {
        flex: 1,
        justifyContent: 'center',
        padding: 28,
        backgroundColor: 0x99000000,
        onDismiss,
        onBack: () => void (cancelable && onDismiss()),
      },
      card,
    ),
  ]);
}

const closing = (ui: Ui, then: () => void) => () => {
  ui.commit(DIALOG_ROOT, []);
  then();
};

/** A native dialog: views on screen that are in no React tree. `onClose` gets no key when it is dismissed. */
export function showDialog(ui: Ui, dialog: Dialog, onClose: (key?: number) => void): void {
  const { node, box, text } = nativeNodes(DIALOG_ROOT);
  const buttons = Object.entries(DIALOG_BUTTONS).flatMap(([name, key]) => {
    const label = dialog[name as keyof typeof DIALOG_BUTTONS];
    const style = { color: 0xff00796b, fontWeight: '500', textTransform: 'uppercase' };
    return label
      ? node('NativeButton', { padding: 12, onClick: closing(ui, () => onClose(key)) }, text(label, style))
      : [];
  });
  show(ui, dialog.title, dialog.cancelable ?? false, closing(ui, onClose), [
    text(dialog.message, { fontSize: 16, numberOfLines: 25, flexShrink: 1, overflow: 'hidden', color: 0xff222222 }),
    box({ flexDirection: 'row', justifyContent: 'flex-end' }, ...buttons),
  ]);
}

export function showMenu(ui: Ui, title: string, items: Record<string, () => void>): void {
  const { node, text } = nativeNodes(DIALOG_ROOT);
  const rows = Object.entries(items).map(([label, choose]) =>
    node(
      'NativeButton',
      { paddingVertical: 10, onClick: closing(ui, choose) },
      text(label, { fontSize: 16, color: 0xff222222 }),
    ),
  );
  show(ui, title, true, () => ui.commit(DIALOG_ROOT, []), rows);
}

/** A toast is only drawn: it takes no touch and is in no accessibility tree. */
export function showToast(ui: Ui, text: string, long: boolean): void {
  ui.js.log('I', 'Toast', text);
  ui.toast = text;
  ui.js.schedule(() => void (ui.toast === text && (ui.toast = undefined)), long ? TOAST_MS.long : TOAST_MS.short);
}
