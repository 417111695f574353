import type { Configuration } from '../../handset.ts';
import type { Run } from '../../run/run.ts';

/** Calls `changed` whenever a part of the phone's state has changed. */
export function watch<T>({ ui }: Run, read: (config: Configuration) => T, changed: (value: T) => void): void {
  let last = JSON.stringify(read(ui.handset.config));
  ui.on('configuration', () => {
    const value = read(ui.handset.config);
    if (last !== (last = JSON.stringify(value))) changed(value);
  });
}
