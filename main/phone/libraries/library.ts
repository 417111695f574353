import type { ModuleHost, NativeModules } from '../modules/host.ts';
import type { Widget } from '../ui/view.ts';

/** The native half of one third-party library. */
export interface Library {
  modules?(host: ModuleHost): NativeModules;
  widgets?: Record<string, Widget>;
}
