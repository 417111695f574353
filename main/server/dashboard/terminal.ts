import type { Channel } from './viewer.ts';

export const terminalChannel: Channel = () => {};
