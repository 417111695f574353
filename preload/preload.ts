import { contextBridge, ipcRenderer } from 'electron';
import {
  COMMAND_CHANNEL,
  HOSTS_ENGINE_FLAG,
  LISTENING_CHANNEL,
  REVEAL_CHANNEL,
  type DesktopBridge,
  type DesktopCommand,
} from '../shared/desktop.ts';

const bridge: DesktopBridge = {
  platform: process.platform,
  onCommand(listener) {
    // The IPC event stays on this side: it would hand the page the sender.
    const forward = (_event: unknown, command: DesktopCommand) => listener(command);
    ipcRenderer.on(COMMAND_CHANNEL, forward);
    ipcRenderer.send(LISTENING_CHANNEL);
    return () => void ipcRenderer.off(COMMAND_CHANNEL, forward);
  },
  ...(process.argv.includes(HOSTS_ENGINE_FLAG) && {
    revealSecret: (handle) => ipcRenderer.invoke(REVEAL_CHANNEL, handle) as Promise<string | undefined>,
  }),
};

contextBridge.exposeInMainWorld('appglassDesktop', bridge);
