import type { ConnectionState } from '../apps.ts';

export interface ConnectionEvent {
  state: ConnectionState;
  reason?: string;
}
