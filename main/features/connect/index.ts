import { defineFeature } from '../feature.ts';
import { createServices } from './services.ts';
import { getApps } from './tools/apps.ts';
import { connectApp, connectMetro, scanMetro } from './tools/connect.ts';
import { disconnectMetro, ensureConnection, getConnectionStatus } from './tools/connections.ts';
import { deviceAliases } from './tools/device-aliases.ts';
import { listDevices } from './tools/list-devices.ts';
import { manageDevice } from './tools/manage-device.ts';
import { reloadApp } from './tools/reload.ts';
import { startVirtualPhone, stopVirtualPhone } from './tools/virtual-phone.ts';

export const connectFeature = defineFeature({
  tools: [
    getApps,
    connectApp,
    connectMetro,
    scanMetro,
    reloadApp,
    listDevices,
    manageDevice,
    ...deviceAliases,
    startVirtualPhone,
    stopVirtualPhone,
    getConnectionStatus,
    ensureConnection,
    disconnectMetro,
  ],
  create: createServices,
});
