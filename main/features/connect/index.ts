import type { Tool } from '../../calls/tool.ts';
import { getApps } from './tools/apps.ts';
import { connectApp, connectMetro, scanMetro } from './tools/connect.ts';
import { reloadApp } from './tools/reload.ts';

export const connectTools: Tool[] = [getApps, connectApp, connectMetro, scanMetro, reloadApp];
