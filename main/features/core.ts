import { Apps } from '../apps/apps.ts';
import type { Config } from '../base/config.ts';
import { Programs } from '../base/programs.ts';
import { Devices } from '../devices/devices.ts';
import { Metros } from '../runtimes/react-native/metros.ts';
import { Runtimes } from '../runtimes/runtimes.ts';
import { Timeline } from '../timeline/timeline.ts';
import { Vault } from '../vault/vault.ts';

/** What every area builds on. */
export function createCore(config: Config) {
  const vault = new Vault(config.redact);
  const timeline = new Timeline(config, vault);
  const devices = new Devices();
  const runtimes = new Runtimes();
  const metros = new Metros(config, runtimes, timeline);
  return {
    config,
    programs: new Programs(config.env),
    vault,
    timeline,
    devices,
    runtimes,
    metros,
    apps: new Apps(runtimes, devices, timeline),
  };
}

export type Core = ReturnType<typeof createCore>;
