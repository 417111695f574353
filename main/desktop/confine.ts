import { dialog, shell, type BrowserWindow } from 'electron';

const MAX_SHOWN_URL_CHARS = 500;

/** A link may come from an app's log or terminal, so only a web address opens, and only after the developer has read it. */
async function openOutside(window: BrowserWindow, address: string): Promise<void> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) return;
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: `Open ${url.host} in your browser?`,
    detail: url.href.slice(0, MAX_SHOWN_URL_CHARS),
    buttons: ['Cancel', 'Open'],
    defaultId: 0,
    cancelId: 0,
  });
  if (response === 1) await shell.openExternal(url.href);
}

/** Keeps a window on the dashboard, with no other windows and no permission but to copy. */
export function confine(window: BrowserWindow, origin: string): void {
  const { webContents } = window;
  const isOurs = (url: string) => url.startsWith(`${origin}/`);
  const stay = (event: { url: string; preventDefault(): void }) => isOurs(event.url) || event.preventDefault();
  webContents.on('will-frame-navigate', stay);
  webContents.on('will-navigate', stay);
  webContents.on('will-redirect', stay);
  webContents.on('will-attach-webview', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(({ url }) => {
    openOutside(window, url).catch((error: Error) =>
      dialog.showErrorBox('The link could not be opened', error.message),
    );
    return { action: 'deny' };
  });
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  webContents.session.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  webContents.session.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
}
