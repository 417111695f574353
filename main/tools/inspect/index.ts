import type { Tool } from '../../calls/tool.ts';
import { getBundleErrors, getBundleStatus, getRefreshStatus } from './builds.ts';
import { disconnectMetro, ensureConnection, getConnectionStatus } from './connections.ts';
import { inspectAtPoint, inspectComponent, measure } from './elements.ts';
import { inspectGlobal, listDebugGlobals } from './globals.ts';
import { logbox } from './logbox.ts';
import { navigate } from './navigate.ts';
import { reduxDispatch, reduxGetState, writeStorage } from './stores.ts';
import { findComponents, getComponentTree, getScreenLayout } from './trees.ts';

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
