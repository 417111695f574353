import { BrowserWindow, ipcMain, nativeTheme, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import { COMMAND_CHANNEL, HOSTS_ENGINE_FLAG, LISTENING_CHANNEL, type DesktopCommand } from '../../shared/desktop.ts';
import { ignoring } from '../base/faults.ts';
import { packagePath } from '../base/package.ts';
import { confine } from './confine.ts';
import { keepDownloadsPrivate } from './downloads.ts';
import { MIN_SIZE, recallPlace, rememberPlace } from './window-place.ts';

/** Electron gives such an error Chromium's number for it. */
const isLoadFailure = (error: unknown) => error instanceof Error && 'errno' in error;

const RETRY_MS = 1000;
/** Chromium's ERR_ABORTED: another load took this one's place. */
const SUPERSEDED = -3;

/** The app's one window. It opens when something needs it. */
export class DashboardWindow {
  current?: BrowserWindow;
  #engine?: { url: string; isHosted: boolean };
  /** Commands wait here until the page listens. */
  #unsent: DesktopCommand[] | undefined = [];

  constructor(private readonly home: string) {
    ipcMain.on(LISTENING_CHANNEL, (event) => {
      if (!this.isSender(event)) return;
      const commands = this.#unsent ?? [];
      this.#unsent = undefined;
      for (const command of commands) this.command(command);
    });
  }

  /** Until this is called there is nothing to show. */
  attach(url: string, isHosted: boolean): void {
    this.#engine = { url, isHosted };
  }

  show(): void {
    if (!this.#engine) return;
    this.current ??= this.#open(this.#engine);
    if (this.current.isMinimized()) this.current.restore();
    this.current.show();
  }

  command(command: DesktopCommand): void {
    this.show();
    if (this.#unsent) this.#unsent.push(command);
    else this.current?.webContents.send(COMMAND_CHANNEL, command);
  }

  /** Whether a message comes from the top frame of this window, while it shows our own page. */
  isSender({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
    return (
      senderFrame !== null &&
      senderFrame === this.current?.webContents.mainFrame &&
      senderFrame.origin === new URL(this.#engine?.url ?? '').origin
    );
  }

  #open({ url, isHosted }: { url: string; isHosted: boolean }): BrowserWindow {
    const { bounds, isMaximized } = recallPlace(this.home);
    const window = new BrowserWindow({
      ...bounds,
      minWidth: MIN_SIZE.width,
      minHeight: MIN_SIZE.height,
      title: 'Appglass',
      icon: packagePath('resources', 'icons', 'icon.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171c' : '#ffffff',
      webPreferences: {
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        // The spell checker fetches dictionaries from the network.
        spellcheck: false,
        preload: packagePath('dist', 'preload.cjs'),
        additionalArguments: isHosted ? [HOSTS_ENGINE_FLAG] : [],
      },
    });
    if (isMaximized) window.maximize();
    confine(window, new URL(url).origin);
    keepDownloadsPrivate(window);

    const reloadSoon = () => setTimeout(() => window.isDestroyed() || window.webContents.reload(), RETRY_MS);
    window.webContents.on('did-fail-load', (_event, code) => code === SUPERSEDED || reloadSoon());
    window.webContents.on('render-process-gone', reloadSoon);
    window.webContents.on('did-navigate', () => (this.#unsent ??= []));
    window.on('close', () => rememberPlace(this.home, window));
    window.on('closed', () => {
      this.current = undefined;
      this.#unsent = [];
    });
    // `did-fail-load` hears of a failure too, and tries again.
    window.loadURL(url).catch(ignoring(isLoadFailure));
    return window;
  }
}
