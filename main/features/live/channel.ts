import { z } from 'zod';
import type { Channel } from '../../server/dashboard/viewer.ts';
import { readTraceFile } from '../../timeline/trace-file.ts';
import { controlChannel } from './control-channel.ts';
import { framesChannel } from './frames-channel.ts';
import type { Services } from './services.ts';

export const channel: Channel<Services> = (viewer, services) => {
  controlChannel(viewer, services);
  framesChannel(viewer, services);
  viewer.handle('trace.export', z.undefined(), () => services.traces.create());
  viewer.handle('trace.read', z.object({ file: z.string() }), ({ file }) => readTraceFile(file));
};
