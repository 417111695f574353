import type { DeviceMocks } from '../network/mock.ts';
import type { SecretSummary } from '../network/secret.ts';
import type { Entry } from '../timeline/entry.ts';
import type { StackFrame } from '../timeline/log.ts';

export interface MocksOfDevice extends DeviceMocks {
  deviceName: string;
  /** The ids of the apps on it. */
  apps: string[];
}

export type NetworkMethods = {
  /** Requests as they may be exported: masked again, with the secrets learned since they were sent. */
  'network.read'(params: { ids: string[] }): Entry<'request'>[];
  'network.stack'(params: { id: string }): StackFrame[];
  'mocks.list'(params: undefined): MocksOfDevice[];
  'vault.list'(params: undefined): { secrets: SecretSummary[]; isRedacting: boolean };
  'vault.add'(params: { name: string; value: string; origin?: string }): void;
  /** Takes the `APPGLASS_SECRET_*` variables of another process. */
  'vault.addFromEnvironment'(params: Record<string, string>): void;
  'vault.forget'(params: { handle: string }): void;
};

export type NetworkPushes = {
  /** Time to list them again. */
  'mocks.changed': null;
  'vault.changed': null;
};
