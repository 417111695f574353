import { randomUUID } from 'node:crypto';
import type { ViewSpec } from '../linking/manifest.ts';
import { noop, type NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';

const VIEW_PREFIX = 'ViewManagerAdapter_';

/** JS learns a view's props from the native side, and drops any that is not listed. */
function viewConfig({ views }: Run, module: string, view?: string): object {
  const specs = [`${VIEW_PREFIX}${module}`, `${VIEW_PREFIX}${module}_${view}`].flatMap((name) => views.get(name) ?? []);
  const eventType = (event: string) => [event.replace(/^on/, 'top'), { registrationName: event }] as const;
  return {
    validAttributes: Object.fromEntries(specs.flatMap(({ props }) => Object.keys(props)).map((prop) => [prop, true])),
    directEventTypes: Object.fromEntries(specs.flatMap(({ events }: ViewSpec) => events.map(eventType))),
  };
}

/**
 * Installs `globalThis.expo`: the base classes and the registry of modules. The app takes the phone for a development
 * build. Answers with the one module that Expo has outside that registry.
 */
export function installExpo(run: Run, definitions: NativeModules): NativeModules {
  const { js, expoClasses: classes } = run;
  const modules = Object.entries(definitions).map(([name, members]) => {
    const module = Object.assign(new classes.NativeModule(), { __expo_module_name__: name });
    return [name, Object.defineProperties(module, Object.getOwnPropertyDescriptors(members))] as const;
  });
  js.global.expo = Object.assign(
    { modules: Object.fromEntries(modules) },
    {
      ...classes,
      uuidv4: () => randomUUID(),
      getViewConfig: (module: string, view?: string) => js.copy(viewConfig(run, module, view)),
      reloadAppAsync: () => js.promise(run.reload),
      installOnUIRuntime: noop,
    },
  );
  // Up to SDK 54, JS warns of each view that this does not list.
  const viewManagersMetadata = Object.fromEntries(modules.map(([name]) => [name, {}]));
  return { NativeUnimoduleProxy: js.copy({ exportedMethods: {}, modulesConstants: {}, viewManagersMetadata }) };
}
