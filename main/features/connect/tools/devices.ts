import type { Tool } from '../../../calls/tool.ts';
import { deviceAliases } from './device-aliases.ts';
import { listDevices } from './list-devices.ts';
import { manageDevice } from './manage-device.ts';

export const deviceTools: Tool[] = [listDevices, manageDevice, ...deviceAliases];
