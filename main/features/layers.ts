import { Apps } from '../apps/apps.ts';
import type { Config } from '../base/config.ts';
import { FaultLog } from '../base/fault-log.ts';
import type { Lifetime } from '../base/lifetime.ts';
import { Programs } from '../base/programs.ts';
import { Control } from '../calls/control.ts';
import { Pipeline } from '../calls/pipeline.ts';
import type { Registry } from '../calls/registry.ts';
import { Devices } from '../devices/devices.ts';
import { Ocr } from '../imaging/ocr.ts';
import { Metros } from '../runtimes/react-native/metros.ts';
import { Runtimes } from '../runtimes/runtimes.ts';
import { Timeline } from '../timeline/timeline.ts';
import { Vault } from '../vault/vault.ts';

/** What lies under the features. Each feature picks the parts that it needs. */
export function createLayers(config: Config, registry: Registry, lifetime: Lifetime) {
  const vault = new Vault(config.redact);
  lifetime.own(new FaultLog(config.home, (text) => vault.redact(text)));
  const timeline = new Timeline(config, vault);
  const devices = new Devices();
  const runtimes = lifetime.own(new Runtimes());
  const metros = lifetime.own(new Metros(config, runtimes, timeline));
  lifetime.onStart(() => metros.start());
  const ocr = lifetime.own(new Ocr());
  const apps = new Apps(runtimes, devices, timeline, vault, ocr);
  const control = new Control(config);
  const pipeline = new Pipeline(registry, { timeline, vault, control, apps });
  const programs = new Programs(config.env);
  return { config, programs, ocr, vault, timeline, devices, runtimes, metros, apps, control, registry, pipeline };
}

export type Layers = ReturnType<typeof createLayers>;
