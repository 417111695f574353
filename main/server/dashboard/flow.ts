import type { Channel } from './viewer.ts';

export const flowChannel: Channel = () => {};
