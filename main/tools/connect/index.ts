import type { Tool } from '../../calls/tool.ts';
import { getApps } from './apps.ts';
import { connectApp, connectMetro, scanMetro } from './connect.ts';
import { reloadApp } from './reload.ts';

export const connectTools: Tool[] = [getApps, connectApp, connectMetro, scanMetro, reloadApp];
