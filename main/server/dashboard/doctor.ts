import { z } from 'zod';
import type { Channel } from './viewer.ts';

export const doctorChannel: Channel = (viewer, { usage }) => {
  viewer.handle('usage.get', z.undefined(), () => usage.report());
};
