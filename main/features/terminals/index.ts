import { defineFeature } from '../feature.ts';
import { channel } from './channel.ts';
import { createServices } from './services.ts';
import { rcResize, rcSendKeys, rcStart, rcStop } from './tools/control.ts';
import { rcFlutterDrainErrors, rcFlutterDrainLogs } from './tools/flutter-drains.ts';
import { rcFlutterConnect, rcFlutterEndpoints, rcFlutterEval, rcFlutterHotReload } from './tools/flutter.ts';
import { rcReadScreen, rcReadStream, rcStatus, rcWaitFor } from './tools/read.ts';

export const terminalsFeature = defineFeature({
  tools: [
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
  ],
  create: createServices,
  channel,
});
