import { randomUUID } from 'node:crypto';
import { noop, type NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import { fetchModule } from './fetch.ts';
import { fileSystemModules } from './file-system.ts';
import { smallModules } from './modules.ts';
import { viewConfig } from './views.ts';

/** `globalThis.expo`: the base classes and the registry of modules. The app takes the phone for a development build. */
export function installExpo(run: Run, standIns: NativeModules): void {
  const { js, missing, expoClasses: classes } = run;
  const definitions = {
    ...smallModules(run, classes),
    ...fileSystemModules(run, classes),
    ExpoFetchModule: fetchModule(run, classes),
    ...standIns,
  };
  const modules: Record<string, object> = {
    // Expo Router imports it whether or not it is used.
    ExpoUI: missing.hollow('ExpoUI', 'expo'),
    ...Object.fromEntries(
      Object.entries(definitions).map(([name, members]) => [name, Object.assign(new classes.NativeModule(), members)]),
    ),
  };
  Object.assign(js.global, {
    expo: {
      ...classes,
      modules: new Proxy(modules, {
        get: (_, name) => (typeof name === 'string' ? (modules[name] ?? missing.module(name, 'expo')) : undefined),
      }),
      uuidv4: () => randomUUID(),
      getViewConfig: (module: string, view?: string) => js.copy(viewConfig(view ? `${module}_${view}` : module)),
      reloadAppAsync: () => js.promise(run.reload),
      installOnUIRuntime: noop,
    },
  });
}
