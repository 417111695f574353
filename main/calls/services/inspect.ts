import { Builds } from '../../apps/builds/builds.ts';
import { recordActions } from '../../apps/inspect/actions.ts';
import { Crashes } from '../../apps/inspect/crashes.ts';
import { wakeProbes } from '../../apps/inspect/wake.ts';
import { NativeLogs } from '../../apps/native-logs/native-logs.ts';
import type { Core } from './core.ts';

export function createInspectServices({ apps, metros, vault }: Core) {
  recordActions(apps);
  wakeProbes(apps);
  return {
    builds: new Builds(apps, metros),
    crashes: new Crashes(apps, vault),
    nativeLogs: new NativeLogs(apps, vault),
  };
}
