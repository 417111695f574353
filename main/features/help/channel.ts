import { z } from 'zod';
import { checkHealth } from './doctor.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

export const channel: Channel<Services> = (viewer, { config, programs, metros, usage }) => {
  viewer.handle('doctor.run', z.undefined(), () => checkHealth(config, programs, metros.watchedPorts));
  viewer.handle('usage.get', z.undefined(), () => usage.report());
};
