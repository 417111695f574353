import type { Ui } from './ui.ts';
import type { Props, ShadowNode } from './view.ts';

export const DIALOG_BUTTONS = { buttonNeutral: -3, buttonNegative: -2, buttonPositive: -1 } as const;
export type Dialog = { title?: string; message?: string } & Partial<Record<keyof typeof DIALOG_BUTTONS, string>>;

const DIALOG_ROOT = 1001;

const node = (name: string, props: Props, ...children: ShadowNode[]): ShadowNode => ({
  family: { name, rootTag: DIALOG_ROOT, state: {} },
  props,
  children,
});
const text = (value: string | undefined, style: Props) =>
  node('RCTText', style, node('RCTRawText', { text: value ?? '' }));

/** A native dialog (Alert, the bundle error screen): views on screen that are in no React tree. */
export function showDialog(ui: Ui, dialog: Dialog, onButton: (key: number) => void): void {
  const buttons = Object.entries(DIALOG_BUTTONS).flatMap(([name, key]) => {
    const label = dialog[name as keyof typeof DIALOG_BUTTONS];
    const onClick = () => {
      ui.commit(DIALOG_ROOT, []);
      onButton(key);
    };
    return label
      ? node(
          'DialogButton',
          { padding: 12, onClick },
          text(label, { color: 0xff00796b, fontWeight: '500', textTransform: 'uppercase' }),
        )
      : [];
  });
  const card = node(
    'RCTView',
    { padding: 20, gap: 12, borderRadius: 4, backgroundColor: 0xffffffff },
    text(dialog.title, { fontSize: 20, fontWeight: '500' }),
    text(dialog.message, { fontSize: 16, numberOfLines: 25 }),
    node('RCTView', { flexDirection: 'row', justifyContent: 'flex-end' }, ...buttons),
  );
  ui.commit(DIALOG_ROOT, [
    node('RCTView', { flex: 1, justifyContent: 'center', padding: 28, backgroundColor: 0x99000000 }, card),
  ]);
}
