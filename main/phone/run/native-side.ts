import { animatedModules } from '../animated/module.ts';
import { installExpo } from '../expo/install.ts';
import { LIBRARIES } from '../libraries/index.ts';
import type { Library } from '../libraries/library.ts';
import { loadLibraries } from '../linking/load.ts';
import { coreModules } from '../modules/core.ts';
import { deviceModules } from '../modules/device.ts';
import { noops, type NativeModules } from '../modules/host.ts';
import { networkModules } from '../modules/network.ts';
import { webSocketModules } from '../modules/websocket.ts';
import { createFabric } from '../ui/fabric.ts';
import type { Run } from './run.ts';

/** What every Android view manager inherits. */
const VIEW_PROPS = {
  testID: 'String',
  nativeID: 'String',
  accessibilityLabel: 'String',
  accessibilityRole: 'String',
  accessibilityState: 'Map',
  importantForAccessibility: 'String',
  pointerEvents: 'String',
  onLayout: 'boolean',
};

/** How JS learns the props of a view that has no spec. Any view can be mounted: one that the phone lacks is a placeholder. */
function viewManagerConstants({ views }: Run, name: string): object {
  const { props, events = [] } = views.get(name) ?? {};
  const directEventTypes = events.map((event) => [event.replace(/^on/, 'top'), { registrationName: event }] as const);
  return {
    NativeProps: { ...VIEW_PROPS, ...props, ...Object.fromEntries(events.map((event) => [event, 'boolean'])) },
    directEventTypes: Object.fromEntries(directEventTypes),
    Commands: {},
    Constants: {},
  };
}

/** The `nativeModuleProxy` global. A module that no package declares is absent, as on a device. */
function moduleProxy(modules: NativeModules): object {
  for (const module of Object.values(modules))
    if (!('addListener' in module)) Object.assign(module, noops('addListener', 'removeListeners'));
  return new Proxy(modules, {
    get: (_, name) => (typeof name === 'string' ? (Object.hasOwn(modules, name) ? modules[name] : null) : undefined),
  });
}

/** Gives the app's context what Android's side of React Native would. */
export async function installNativeSide(run: Run, standIns: Library[]): Promise<void> {
  const { js, ui } = run;
  const { uiManager, dom } = createFabric(ui);
  const core: NativeModules = {
    ...coreModules(run),
    ...deviceModules(run),
    ...animatedModules(run),
    ...networkModules(run),
    ...webSocketModules(run),
    NativeDOMCxx: dom,
  };
  const { modules, expoModules } = await loadLibraries(run, core, LIBRARIES, standIns);
  const hasExpo = run.plan.manifest ?? run.bundle?.source.includes('expo-modules-core');
  Object.assign(js.global, {
    nativeFabricUIManager: uiManager,
    nativeModuleProxy: moduleProxy({ ...(hasExpo && installExpo(run, expoModules)), ...modules }),
    __nativeComponentRegistry__hasComponent: () => true,
    // Without these two, asking about any view manager logs an error.
    RN$LegacyInterop_UIManager_getConstants: () => js.copy({}),
    RN$LegacyInterop_UIManager_getConstantsForViewManager: (name: string) => js.copy(viewManagerConstants(run, name)),
  });
}
