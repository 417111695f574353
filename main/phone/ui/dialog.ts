import type { Ui } from './ui.ts';
import { nativeNodes, type ShadowNode } from './view.ts';

export const DIALOG_BUTTONS = { buttonNeutral: -3, buttonNegative: -2, buttonPositive: -1 } as const;
export type Dialog = {
  title?: string;
  message?: string;
  /** Views in place of a message. */
  body?: ShadowNode[];
  cancelable?: boolean;
} & Partial<Record<keyof typeof DIALOG_BUTTONS, string>>;

export interface Choice {
  label: string;
  enabled?: boolean;
  selected?: boolean;
}

export const DIALOG_ROOT = 1001;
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
    ...(title ? [text(title, { fontSize: 20, fontWeight: '500', color: 0xff222222 })] : []),
    ...content,
  );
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

/**
 * A native dialog: views on screen that are in no React tree. `onClose` gets no key when it is dismissed.
 * The function that it returns gives the open dialog another title and body.
 */
export function showDialog(
  ui: Ui,
  dialog: Dialog,
  onClose: (key?: number) => void,
): (title: string, body: ShadowNode[]) => void {
  const { node, box, text } = nativeNodes(DIALOG_ROOT);
  const buttons = Object.entries(DIALOG_BUTTONS).flatMap(([name, key]) => {
    const label = dialog[name as keyof typeof DIALOG_BUTTONS];
    const style = { color: 0xff00796b, fontWeight: '500', textTransform: 'uppercase' };
    return label
      ? node('NativeButton', { padding: 12, onClick: closing(ui, () => onClose(key)) }, text(label, style))
      : [];
  });
  const draw = (title: string | undefined, body: ShadowNode[]) =>
    show(ui, title, dialog.cancelable ?? false, closing(ui, onClose), [
      ...body,
      box({ flexDirection: 'row', justifyContent: 'flex-end' }, ...buttons),
    ]);
  const message = { fontSize: 16, numberOfLines: 25, flexShrink: 1, overflow: 'hidden', color: 0xff222222 };
  closeDialog(ui);
  draw(dialog.title, dialog.body ?? [text(dialog.message, message)]);
  return draw;
}

/** A list to pick from. `onClose` gets no index when it is dismissed. */
export function showChoices(
  ui: Ui,
  title: string | undefined,
  choices: Choice[],
  onClose: (index?: number) => void,
): void {
  const { node, box, text } = nativeNodes(DIALOG_ROOT);
  const rows = choices.map(({ label, enabled = true, selected }, index) =>
    node(
      'NativeButton',
      {
        paddingVertical: 10,
        accessibilityState: { selected, disabled: !enabled },
        onClick: enabled ? closing(ui, () => onClose(index)) : undefined,
      },
      text(label, { fontSize: 16, color: enabled ? 0xff222222 : 0xff9e9e9e }),
    ),
  );
  closeDialog(ui);
  show(ui, title, true, closing(ui, onClose), [
    node('RCTScrollView', { flexShrink: 1, overflow: 'scroll' }, box({ gap: 12 }, ...rows)),
  ]);
}

export function showMenu(ui: Ui, title: string, items: Record<string, () => void>): void {
  const choices = Object.keys(items).map((label) => ({ label }));
  showChoices(ui, title, choices, (index = -1) => Object.values(items)[index]?.());
}

/** A toast is only drawn: it takes no touch and is in no accessibility tree. */
export function showToast(ui: Ui, text: string, long: boolean): void {
  ui.js.log('I', 'Toast', text);
  ui.toast = text;
  ui.js.schedule(() => void (ui.toast === text && (ui.toast = undefined)), long ? TOAST_MS.long : TOAST_MS.short);
}
