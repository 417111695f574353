import { dialog, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { DesktopCommand } from '../../shared/desktop.ts';
import { TRACE_EXTENSION } from '../../shared/trace.ts';
import type { DashboardWindow } from './dashboard-window.ts';
import type { EngineWatch } from './engine-watch.ts';

const PANELS = [
  'Live',
  'Logs',
  'Network',
  'Mocks',
  'Vault',
  'Inspector',
  'State',
  'Terminals',
  'Flows',
  'Tools',
  'Usage',
  'Doctor',
];
const SEPARATOR: Item = { type: 'separator' };

/** These go straight to the engine, so they work with the window closed. */
export const controlItems = (watch: EngineWatch): Item[] => [
  {
    label: watch.paused ? 'Resume' : 'Pause',
    accelerator: 'CmdOrCtrl+.',
    enabled: watch.isOnline,
    click: () => watch.set({ paused: !watch.paused }),
  },
  {
    label: 'Read-Only',
    type: 'checkbox',
    checked: watch.readOnly,
    enabled: watch.isOnline,
    click: () => watch.set({ readOnly: !watch.readOnly }),
  },
];

async function chooseTrace(window: DashboardWindow): Promise<void> {
  const {
    filePaths: [file],
  } = await dialog.showOpenDialog({
    properties: ['openFile'],
    filters: [{ name: 'Appglass trace', extensions: [TRACE_EXTENSION.slice(1)] }],
  });
  if (file) window.command({ name: 'open-trace', file });
}

function template(window: DashboardWindow, watch: EngineWatch): Item[] {
  const isMac = process.platform === 'darwin';
  const asks = (label: string, command: DesktopCommand, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => window.command(command),
  });
  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: 'File',
      submenu: [
        { label: 'Open Trace…', accelerator: 'CmdOrCtrl+O', click: () => void chooseTrace(window) },
        asks('Export Trace…', { name: 'exportTrace' }, 'CmdOrCtrl+S'),
        SEPARATOR,
        asks('Start a Virtual Phone…', { name: 'phone' }),
        SEPARATOR,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        asks('Commands…', { name: 'palette' }, 'CmdOrCtrl+K'),
        SEPARATOR,
        ...PANELS.map((title, index) =>
          asks(title, { name: 'show', panel: title.toLowerCase() }, index < 9 ? `CmdOrCtrl+${index + 1}` : undefined),
        ),
        SEPARATOR,
        ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen', 'reload'] as const).map((role) => ({ role })),
      ],
    },
    {
      label: 'Agent',
      submenu: [
        ...controlItems(watch),
        SEPARATOR,
        asks('Leave a Note…', { name: 'note' }, 'CmdOrCtrl+J'),
        asks('Connect an Agent…', { name: 'connect' }),
      ],
    },
    { role: 'windowMenu' },
    {
      role: 'help',
      submenu: [asks('Keyboard Shortcuts', { name: 'shortcuts' }), asks('Run or Stop the Demo', { name: 'demo' })],
    },
  ];
}

export function installMenu(window: DashboardWindow, watch: EngineWatch): void {
  let builtFor: string | undefined;
  const build = () => {
    // Replacing the menu closes it under the pointer, so a change of apps must not.
    const state = [watch.isOnline, watch.paused, watch.readOnly].join();
    if (state !== builtFor) Menu.setApplicationMenu(Menu.buildFromTemplate(template(window, watch)));
    builtFor = state;
  };
  build();
  watch.on('changed', build);
}
