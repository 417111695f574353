import type { Tool } from '../../calls/tool.ts';
import { getBundleErrors, getBundleStatus, getRefreshStatus } from '../builds/tools/status.ts';
import { disconnectMetro, ensureConnection, getConnectionStatus } from '../connect/tools/connections.ts';
import { inspectAtPoint, inspectComponent, measure } from './tools/elements.ts';
import { inspectGlobal, listDebugGlobals } from '../stores/tools/globals.ts';
import { logbox } from '../logs/tools/logbox.ts';
import { navigate } from '../screen/tools/navigate.ts';
import { reduxDispatch, reduxGetState, writeStorage } from '../stores/tools/stores.ts';
import { findComponents, getComponentTree, getScreenLayout } from './tools/trees.ts';

export const inspectTools: Tool[] = [
  getConnectionStatus,
  ensureConnection,
  disconnectMetro,
  getBundleStatus,
  getRefreshStatus,
  getBundleErrors,
  getScreenLayout,
  getComponentTree,
  findComponents,
  inspectComponent,
  inspectAtPoint,
  measure,
  navigate,
  logbox,
  reduxGetState,
  reduxDispatch,
  writeStorage,
  listDebugGlobals,
  inspectGlobal,
];
