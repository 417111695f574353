// The part of Electron's main-process API that Appglass uses. A test plays the user and the page through the process's IPC channel.
import { EventEmitter } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const DISPLAY = { workArea: { x: 0, y: 0, width: 1920, height: 1080 } };
const seen = { windows: [], boxes: [], opened: [], notifications: [], paths: {} };
const handlers = new Map();
const live = { answer: 0 };
let isReady = false;

function needReady(what) {
  if (!isReady) throw new Error(`${what} cannot be used before the app is ready.`);
}
function needFile(file) {
  if (!existsSync(file)) throw new Error(`Failed to load image from path '${file}'`);
  return file;
}
/** True when a listener prevented it. */
function emitPreventable(source, name, details = {}, ...rest) {
  let isPrevented = false;
  source.emit(name, { ...details, preventDefault: () => (isPrevented = true) }, ...rest);
  return isPrevented;
}

export const app = Object.assign(new EventEmitter(), {
  setPath: (name, value) => (seen.paths[name] = value),
  setAppUserModelId() {},
  requestSingleInstanceLock: () => !process.env.STAND_IN_LOCK_TAKEN,
  whenReady: async () => void (isReady = true),
  exit: (code) => process.exit(code),
  quit() {
    live.window?.close();
    if (!emitPreventable(app, 'will-quit')) app.exit(0);
  },
});

export class BrowserWindow extends EventEmitter {
  constructor(options) {
    super();
    needReady('BrowserWindow');
    needFile(options.webPreferences.preload);
    needFile(options.icon);
    this.record = { options, shown: 0, sent: [] };
    this.webContents = Object.assign(new EventEmitter(), {
      mainFrame: {},
      send: (...message) => this.record.sent.push(message),
      setWindowOpenHandler: (handler) => (live.openWindow = handler),
      session: Object.assign(new EventEmitter(), {
        setPermissionRequestHandler: (handler) => (live.askPermission = handler),
        setPermissionCheckHandler() {},
      }),
    });
    seen.windows.push(this.record);
    live.window = this;
  }
  async loadURL(url) {
    this.record.url = url;
    this.webContents.mainFrame.origin = new URL(url).origin;
  }
  close() {
    live.window = undefined;
    this.emit('close');
    this.emit('closed');
  }
  show = () => this.record.shown++;
  maximize = () => (this.record.isMaximized = true);
  isMaximized = () => this.record.isMaximized ?? false;
  isMinimized = () => false;
  isDestroyed = () => live.window !== this;
  getNormalBounds = () => live.bounds ?? DISPLAY.workArea;
}

export class Tray extends EventEmitter {
  constructor(image) {
    super();
    needReady('Tray');
    seen.tray = { image: needFile(image) };
  }
  setImage = (image) => (seen.tray.image = needFile(image));
  setToolTip = (text) => (seen.tray.toolTip = text);
  setContextMenu = (menu) => (seen.tray.menu = menu);
}

export class Notification extends EventEmitter {
  static isSupported = () => true;
  constructor(options) {
    super();
    this.options = options;
  }
  show() {
    seen.notifications.push(this.options);
    live.notification = this;
  }
}

export const Menu = { buildFromTemplate: (template) => template, setApplicationMenu: (menu) => (seen.menu = menu) };
export const nativeTheme = { shouldUseDarkColors: false };
export const screen = { getAllDisplays: () => [DISPLAY], getPrimaryDisplay: () => DISPLAY };
export const shell = { openExternal: async (url) => seen.opened.push(url) };
export const ipcMain = Object.assign(new EventEmitter(), {
  handle: (channel, handler) => handlers.set(channel, handler),
});
export const dialog = {
  showErrorBox: (title, text) => console.error(`${title}: ${text}`),
  showOpenDialog: async () => ({ filePaths: [live.answer] }),
  async showMessageBox(_window, options) {
    seen.boxes.push(options);
    return { response: options.buttons.indexOf(live.answer) };
  },
};

const itemsOf = (menu) => menu.flatMap((item) => [item, ...itemsOf(item.submenu ?? [])]);
function eventFrom(sender) {
  const { mainFrame } = live.window.webContents;
  return { senderFrame: sender === 'subframe' ? { ...mainFrame } : mainFrame };
}

const ACTIONS = {
  seen: () => seen,
  /** The button, or the file, that the next dialog is answered with. */
  answer: (answer) => (live.answer = answer),
  click: (place, label) =>
    itemsOf(place === 'tray' ? seen.tray.menu : seen.menu)
      .find((item) => item.label === label)
      .click(),
  clickNotification: () => live.notification.emit('click'),
  move: (bounds) => (live.bounds = bounds),
  emit: (name, ...details) => emitPreventable(app, name, {}, ...details),
  navigate: (url) => !emitPreventable(live.window.webContents, 'will-navigate', { url }),
  openWindow: (url) => live.openWindow({ url }).action,
  askPermission: (permission) =>
    new Promise((resolve) => live.askPermission(live.window.webContents, permission, resolve)),
  download(file) {
    const item = Object.assign(new EventEmitter(), { getSavePath: () => file });
    emitPreventable(live.window.webContents.session, 'will-download', {}, item);
    writeFileSync(file, '{}');
    emitPreventable(item, 'done', {}, 'completed');
  },
  send: (sender, channel) => ipcMain.emit(channel, eventFrom(sender)),
  invoke(sender, channel, value) {
    if (!handlers.has(channel)) throw new Error(`No handler registered for '${channel}'`);
    return handlers.get(channel)(eventFrom(sender), value);
  },
  /** The compiled files of sharp that really ran. */
  sharpBuilds: () =>
    Object.entries(createRequire(import.meta.url).cache)
      .filter(([file, { exports }]) => file.includes('@img') && exports?.pipeline)
      .map(([file]) => file),
  quit: () => setImmediate(app.quit) && undefined,
};

process.on('message', async ({ id, action, args }) => {
  try {
    process.send({ id, result: await ACTIONS[action](...args) });
  } catch (error) {
    process.send({ id, error: error.message });
  }
});
