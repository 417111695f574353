import type { Tool } from '../../calls/tool.ts';
import { rcResize, rcSendKeys, rcStart, rcStop } from './control.ts';
import { rcFlutterDrainErrors, rcFlutterDrainLogs } from './flutter-drains.ts';
import { rcFlutterConnect, rcFlutterEndpoints, rcFlutterEval, rcFlutterHotReload } from './flutter.ts';
import { rcReadScreen, rcReadStream, rcStatus, rcWaitFor } from './read.ts';

export const terminalTools: Tool[] = [
  rcStart,
  rcSendKeys,
  rcReadScreen,
  rcReadStream,
  rcWaitFor,
  rcStatus,
  rcStop,
  rcResize,
  rcFlutterEndpoints,
  rcFlutterConnect,
  rcFlutterDrainErrors,
  rcFlutterDrainLogs,
  rcFlutterHotReload,
  rcFlutterEval,
];
