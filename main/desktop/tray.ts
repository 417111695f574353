import { Menu, Tray } from 'electron';
import { packagePath } from '../base/package.ts';
import { plural } from '../base/text.ts';
import type { DashboardWindow } from './dashboard-window.ts';
import type { EngineWatch } from './engine-watch.ts';
import { controlItems } from './menu.ts';

/** macOS tints an image whose name ends in Template to suit its menu bar. */
const iconOf = ({ paused, readOnly }: EngineWatch) =>
  packagePath(
    'resources',
    'icons',
    `tray${paused || readOnly ? '-paused' : ''}${process.platform === 'darwin' ? 'Template' : ''}.png`,
  );

function statusOf({ isOnline, paused, readOnly, apps }: EngineWatch): string {
  if (!isOnline) return 'The engine is not running';
  const connected = `${plural(apps.filter(({ runtime, state }) => runtime && state === 'connected').length, 'app')} connected`;
  return readOnly ? `Read-only, ${connected}` : paused ? `Paused, ${connected}` : connected;
}

export function installTray(window: DashboardWindow, watch: EngineWatch): void {
  const tray = new Tray(iconOf(watch));
  const update = () => {
    tray.setImage(iconOf(watch));
    tray.setToolTip(`Appglass: ${statusOf(watch)}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: statusOf(watch), enabled: false },
        { type: 'separator' },
        ...controlItems(watch),
        { type: 'separator' },
        { label: 'Show Appglass', click: () => window.show() },
        { role: 'quit' },
      ]),
    );
  };
  update();
  watch.on('changed', update);
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => window.show());
}
