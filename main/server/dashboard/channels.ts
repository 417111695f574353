import { controlChannel } from './control.ts';
import { coreChannel } from './core.ts';
import { framesChannel } from './frames.ts';
import { doctorChannel } from './doctor.ts';
import { flowChannel } from './flow.ts';
import { inspectChannel } from './inspect.ts';
import { networkChannel } from './network.ts';
import { terminalChannel } from './terminal.ts';
import type { Channel } from './viewer.ts';

export const CHANNELS: readonly Channel[] = [
  coreChannel,
  controlChannel,
  framesChannel,
  terminalChannel,
  networkChannel,
  inspectChannel,
  flowChannel,
  doctorChannel,
];
