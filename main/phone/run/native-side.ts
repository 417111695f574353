import { installExpo } from '../expo/install.ts';
import { animatedModules } from '../animated/module.ts';
import { coreModules } from '../modules/core.ts';
import { deviceModules } from '../modules/device.ts';
import { noops, type NativeModules } from '../modules/host.ts';
import { networkModules } from '../modules/network.ts';
import { webSocketModules } from '../modules/websocket.ts';
import { createFabric } from '../ui/fabric.ts';
import type { Run } from './run.ts';
import type { StandIns } from './stand-ins.ts';

const VIEW_PROPS = {
  testID: 'String',
  nativeID: 'String',
  accessibilityLabel: 'String',
  pointerEvents: 'String',
  onLayout: 'boolean',
};

/** The `nativeModuleProxy` global. */
function moduleProxy(modules: NativeModules, run: Run): object {
  for (const module of Object.values(modules))
    if (!('addListener' in module)) Object.assign(module, noops('addListener', 'removeListeners'));
  return new Proxy(modules, {
    get(_, name) {
      if (typeof name !== 'string') return undefined;
      return Object.hasOwn(modules, name) ? modules[name] : (run.missing.module(name, 'turbo') ?? null);
    },
  });
}

/** Gives the app's context what Android's side of React Native would. */
export function installNativeSide(run: Run, standIns: StandIns): void {
  const { js, ui } = run;
  const { uiManager, dom } = createFabric(ui);
  const modules: NativeModules = {
    ...coreModules(run),
    ...deviceModules(run),
    ...animatedModules(run),
    ...networkModules(run),
    ...webSocketModules(run),
    NativeDOMCxx: dom,
  };
  if (run.plan.manifest || run.bundle?.source.includes('expo-modules-core')) installExpo(run, standIns.expoModules);
  Object.assign(js.global, {
    nativeFabricUIManager: uiManager,
    nativeModuleProxy: moduleProxy({ ...modules, ...standIns.modules }, run),
    __nativeComponentRegistry__hasComponent: () => true,
    // Without these two, asking about any view manager logs an error.
    RN$LegacyInterop_UIManager_getConstants: () => js.copy({}),
    // Any component can be mounted: one that the phone lacks becomes a placeholder.
    RN$LegacyInterop_UIManager_getConstantsForViewManager: () =>
      js.copy({ NativeProps: VIEW_PROPS, Commands: {}, Constants: {} }),
  });
}
