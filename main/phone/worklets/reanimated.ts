import type { Library } from '../libraries/library.ts';
import { noops } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import { dispatchCommand } from '../ui/fabric.ts';
import { screenRect } from '../ui/geometry.ts';
import { nodeOf, type NodeHandle } from '../ui/node-handle.ts';
import type { Ui } from '../ui/ui.ts';
import type { Props } from '../ui/view.ts';
import { layoutAnimations } from './layout-animations.ts';
import { UI_RUNTIME_ID, type WorkletRuntime } from './runtime.ts';

const ANY_VIEW = -1;
const UNAVAILABLE = -1;
const KEYBOARD = { open: 2, closed: 4 };

/** Events that go to worklets: those of views, and the keyboard's. */
function subscriptions(ui: Ui, runtime: WorkletRuntime): object {
  const handlers = new Map<number, { worklet: object; name: string; tag: number }>();
  const keyboardHandlers = new Map<number, object>();
  let lastId = 0;
  ui.on('event', (family, type, payload) => {
    const eventName = type.replace(/^top/, 'on');
    for (const { worklet, name, tag } of handlers.values())
      if (name === eventName && (tag === ANY_VIEW || tag === family.tag))
        runtime.post(() => runtime.unpack(worklet)(performance.now(), runtime.copy({ ...payload, eventName })));
  });
  ui.on('keyboard', (shown) => {
    for (const worklet of keyboardHandlers.values())
      runtime.post(() =>
        runtime.unpack(worklet)(shown ? KEYBOARD.open : KEYBOARD.closed, shown ? ui.handset.keyboard.height : 0),
      );
  });
  return {
    registerEventHandler(worklet: object, name: string, tag: number) {
      handlers.set(++lastId, { worklet, name, tag });
      return lastId;
    },
    subscribeForKeyboardEvents(worklet: object) {
      keyboardHandlers.set(++lastId, worklet);
      return lastId;
    },
    unregisterEventHandler: (id: number) => void handlers.delete(id),
    unsubscribeFromKeyboardEvents: (id: number) => void keyboardHandlers.delete(id),
  };
}

function install({ js, ui, missing, worklets }: Run): true {
  if (!worklets) throw new js.global.Error('Reanimated was installed before react-native-worklets.');
  const runtime = worklets.ui;
  const onViews = {
    _updateProps(operations: { shadowNodeWrapper: NodeHandle; updates: Props }[]) {
      for (const { shadowNodeWrapper, updates } of operations) ui.animate(nodeOf(shadowNodeWrapper).family, updates);
    },
    _dispatchCommand: (node: NodeHandle, name: string, args: never[]) => dispatchCommand(ui, node, name, args),
    _obtainProp: (node: NodeHandle, name: string) => nodeOf(node).family.view?.props[name],
    _measure(node: NodeHandle) {
      const { view } = nodeOf(node).family;
      if (!view?.laidOut) return null;
      const { x, y, width, height } = screenRect(view);
      return runtime.copy({ x: view.frame.x, y: view.frame.y, width, height, pageX: x, pageY: y });
    },
  };
  Object.assign(runtime.global, {
    ...onViews,
    // Their names in Reanimated 3.
    ...Object.fromEntries(Object.entries(onViews).map(([name, call]) => [`${name}Fabric`, call])),
    ...noops('_maybeFlushUIUpdatesQueue'),
    _getAnimationTimestamp: () => performance.now(),
    _setGestureState: (handlerTag: number, state: number) => ui.emit('gestureState', handlerTag, state),
  });
  Object.assign(js.global, {
    _IS_BRIDGELESS: true,
    __getTagFromShadowNodeWrapper: (node: NodeHandle) => nodeOf(node).family.tag,
    _REANIMATED_VERSION_CPP: js.global._REANIMATED_VERSION_JS,
    _REANIMATED_IS_REDUCED_MOTION: false,
    __reanimatedModuleProxy: {
      ...subscriptions(ui, runtime),
      ...layoutAnimations(ui, runtime),
      // Reanimated 3 runs worklets through these four.
      scheduleOnUI: worklets.scheduleOnUi,
      executeOnUIRuntimeSync: (worklet: object) => worklets.runSync(UI_RUNTIME_ID, worklet, worklets.app),
      createWorkletRuntime: worklets.create,
      scheduleOnRuntime: worklets.schedule,
      // With FORCE_REACT_RENDER_FOR_SETTLED_ANIMATIONS off, animated props stay on the view and never return to React.
      getStaticFeatureFlag: (name: string) => name === 'USE_SYNCHRONIZABLE_FOR_MUTABLES',
      getSettledUpdates: () => js.copy([]),
      getViewProp: (node: NodeHandle, name: string, callback: (value: unknown) => void) =>
        js.post(() => callback(nodeOf(node).family.view?.props[name])),
      registerSensor() {
        missing.note('sensors');
        return UNAVAILABLE;
      },
      applyCSSAnimations: () => missing.note('Reanimated CSS animations'),
      ...noops(
        'setDynamicFeatureFlag',
        'enableLayoutAnimations',
        'configureProps',
        'registerCSSTransition',
        'updateCSSTransition',
        'unregisterSensor',
        'setViewStyle',
        'markNodeAsRemovable',
        'unmarkNodeAsRemovable',
        'registerCSSKeyframes',
        'unregisterCSSKeyframes',
        'unregisterCSSAnimations',
        'runCSSTransition',
        'unregisterCSSTransition',
        'registerPseudoStyles',
        'unregisterPseudoStyles',
      ),
    },
  });
  return true;
}

/** Animated props, measuring, and events delivered to worklets. */
export const reanimated: Library = {
  package: 'react-native-reanimated',
  versions: '>=3.17',
  modules: (run) => ({ ReanimatedModule: { installTurboModule: () => install(run) } }),
};
