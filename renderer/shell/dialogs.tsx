import { Dialog } from '../components/dialog.tsx';
import { Facts } from '../components/section.tsx';
import { useEngine, useEngineState } from '../engine/context.tsx';
import { AgentConfig } from './agent-config.tsx';
import type { Commands } from './commands.ts';
import { NoteDialog } from './note-dialog.tsx';
import { Palette } from './palette.tsx';
import { PhoneDialog } from './phone-dialog.tsx';
import { shortcutLabel } from './shortcuts.ts';

const OTHER_KEYS = {
  'Go to a panel': '1 … 9',
  'Search this panel': '/',
  'Move through a list': '↑ ↓ Home End',
  'Leave the mirrored screen': 'Esc',
};

export function Dialogs({ commands }: { commands: Commands }) {
  const { store } = useEngine();
  const dialog = useEngineState((state) => state.dialog);
  const noteDraft = useEngineState((state) => state.noteDraft);
  const close = () => store.setState({ dialog: undefined });
  const keys = [
    ...Object.values(commands).flatMap(({ title, shortcut }) =>
      shortcut ? [[title, shortcutLabel(shortcut)] as const] : [],
    ),
    ...Object.entries(OTHER_KEYS),
  ];
  return (
    <>
      {dialog === 'palette' && <Palette commands={commands} onClose={close} />}
      {dialog === 'connect' && (
        <Dialog title="Connect an agent" onClose={close}>
          <AgentConfig />
        </Dialog>
      )}
      {dialog === 'phone' && <PhoneDialog onClose={close} />}
      {dialog === 'shortcuts' && (
        <Dialog title="Keyboard shortcuts" onClose={close}>
          <Facts items={keys.map(([title, key]) => [title, <kbd key={key}>{key}</kbd>])} />
        </Dialog>
      )}
      {noteDraft && <NoteDialog subject={noteDraft.subject} onClose={() => store.setState({ noteDraft: undefined })} />}
    </>
  );
}
