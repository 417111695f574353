import type { Tool } from '../../calls/tool.ts';
import { inspectGlobal, listDebugGlobals } from './globals.ts';
import { logbox } from './logbox.ts';
import { navigate } from './navigate.ts';
import { reduxDispatch, reduxGetState, writeStorage } from './stores.ts';

export const inspectTools: Tool[] = [
  navigate,
  logbox,
  reduxGetState,
  reduxDispatch,
  writeStorage,
  listDebugGlobals,
  inspectGlobal,
];
