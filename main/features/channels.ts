import { controlChannel } from './live/control-channel.ts';
import { coreChannel } from '../server/dashboard/core.ts';
import { framesChannel } from './live/frames-channel.ts';
import { doctorChannel } from './help/channel.ts';
import { flowChannel } from './flows/channel.ts';
import { inspectChannel } from './components/channel.ts';
import { networkChannel } from './network/channel.ts';
import { terminalChannel } from './terminals/channel.ts';
import type { Channel } from '../server/dashboard/viewer.ts';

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
