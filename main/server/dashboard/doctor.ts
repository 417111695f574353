import type { Channel } from './viewer.ts';

export const doctorChannel: Channel = () => {};
