export type Platform = 'android' | 'ios' | 'web';

export type RuntimeKind = 'react-native' | 'web' | 'flutter' | 'dart';

/** `yielded`: another debugger holds the only slot. `released`: disconnected on request. */
export type ConnectionState = 'connecting' | 'connected' | 'disconnected' | 'yielded' | 'released';

export interface AppSummary {
  id: string;
  name: string;
  deviceName: string;
  deviceId?: string;
  platform?: Platform;
  runtime?: RuntimeKind;
  /** Where the runtime was found, such as a Metro address. */
  origin?: string;
  /** The folder of its project. */
  projectRoot?: string;
  state: ConnectionState;
  reason?: string;
  epoch: number;
  /** Standing warnings that every screen read and receipt of this app carries. */
  notices: string[];
}
