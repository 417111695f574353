import type { NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import type { Widget } from '../ui/view.ts';

/** The native half of one third-party library. */
export interface Library {
  modules?(run: Run): NativeModules;
  widgets?: Record<string, Widget>;
}
