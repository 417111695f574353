import { contextBridge } from 'electron';

contextBridge.exposeInMainWorld('appglassDesktop', { platform: process.platform });
