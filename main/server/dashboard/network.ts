import type { Channel } from './viewer.ts';

export const networkChannel: Channel = () => {};
