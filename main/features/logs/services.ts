import { Builds } from '../builds/builds.ts';
import { recordActions } from '../stores/redux-actions.ts';
import { Crashes } from './crashes.ts';
import { wakeProbes } from '../../runtimes/js/wake.ts';
import { NativeLogs } from './native/native-logs.ts';
import type { Core } from '../core.ts';

export function createInspectServices({ apps, metros, vault }: Core) {
  recordActions(apps);
  wakeProbes(apps);
  return {
    builds: new Builds(apps, metros),
    crashes: new Crashes(apps, vault),
    nativeLogs: new NativeLogs(apps, vault),
  };
}
