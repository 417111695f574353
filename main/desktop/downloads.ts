import { chmod } from 'node:fs/promises';
import type { BrowserWindow, DownloadItem } from 'electron';
import { ignoring } from '../base/faults.ts';

/** What the page saves is a trace, a HAR file or a flow, which can hold secrets. Its save dialog asks before it replaces a file. */
export function keepDownloadsPrivate(window: BrowserWindow): void {
  const { session } = window.webContents;
  const onDownload = (_event: unknown, item: DownloadItem) =>
    void item.once('done', (_done, state) => {
      // Some file systems have no permissions.
      if (state === 'completed') chmod(item.getSavePath(), 0o600).catch(ignoring('EPERM', 'ENOTSUP', 'ENOSYS'));
    });
  session.on('will-download', onDownload);
  window.on('closed', () => session.off('will-download', onDownload));
}
