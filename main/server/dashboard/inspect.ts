import type { Channel } from './viewer.ts';

export const inspectChannel: Channel = () => {};
