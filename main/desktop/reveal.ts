import { dialog, ipcMain } from 'electron';
import { REVEAL_CHANNEL } from '../../shared/desktop.ts';
import type { Vault } from '../vault/vault.ts';
import type { DashboardWindow } from './dashboard-window.ts';

/** The one way to read a secret. It crosses no socket, and a native box that no page can click stands before it. */
export function offerReveal(window: DashboardWindow, vault: Vault): void {
  ipcMain.handle(REVEAL_CHANNEL, async (event, handle: unknown) => {
    if (!window.current || !window.isSender(event) || typeof handle !== 'string')
      throw new Error('Only the dashboard can ask for a secret.');
    const value = vault.reveal(handle);
    const { response } = await dialog.showMessageBox(window.current, {
      type: 'warning',
      message: `Reveal the secret ${handle}?`,
      detail: 'Anyone and any program that can see your screen will be able to read it.',
      buttons: ['Cancel', 'Reveal'],
      defaultId: 0,
      cancelId: 0,
    });
    return response === 1 ? value : undefined;
  });
}
