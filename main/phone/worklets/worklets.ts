import type { Library } from '../libraries/library.ts';
import { noop, noops } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import { retained, type Realm, type Worklet } from './serializable.ts';
import { UiRuntime } from './ui-runtime.ts';

const UI_RUNTIME_ID = 2;

interface Synchronizable {
  cell: { value: object };
}

/** `__workletsModuleProxy` for the runtime whose global is `here`. */
function createProxy(here: Realm, { js, missing }: Run, runtime: UiRuntime): object {
  const [app, ui] = [js.global as unknown as Realm, runtime.global];
  const { ref, unpack, attach } = runtime.transit;
  const runSync = (worklet: object) => unpack(runtime.unpack(worklet)() as object, here);
  const unsupported = () => {
    missing.note('worklet runtimes');
    throw new here.Error('The virtual phone has no worklet runtime but the UI runtime.');
  };
  const onlyUi = (call: (worklet: object) => unknown) => (id: number, worklet: object) =>
    id === UI_RUNTIME_ID ? call(worklet) : unsupported();
  const inApp = (task: Worklet) =>
    '__remoteFunction' in task || '__serializableRef' in task ? unpack(task, app) : task;
  const read = ({ cell }: Synchronizable) => unpack(cell.value, here);
  return {
    ...runtime.transit.serializers('createSerializable', here),
    /** Its arguments are triples of code, location and source map. */
    loadUnpackers(...triples: string[]) {
      for (let at = 0; at < triples.length; at += 3)
        runtime.evaluate(`(${triples[at]}\n)`, triples[at + 1] ?? '').call({ __closure: {} });
    },
    scheduleOnUI: (batch: object) =>
      runtime.post(() => runtime.unpack<Worklet[]>(batch).forEach((worklet) => runtime.enter(worklet))),
    runOnUISync: runSync,
    runOnRuntimeSyncWithId: onlyUi(runSync),
    scheduleOnRuntimeWithId: onlyUi((worklet) => runtime.post(() => runtime.unpack(worklet)())),
    createWorkletRuntime: unsupported,
    scheduleOnRN: (task: Worklet, args?: object) =>
      js.post(() => inApp(task)(...(unpack<unknown[] | undefined>(args, app) ?? []))),
    handlePromise: (settle: Worklet, value: object) => js.post(() => inApp(settle)(unpack(value, app))),

    createShareable(
      hostId: number,
      initial: object,
      _initSynchronously: boolean,
      hostDecorator: object,
      guestDecorator: object,
    ) {
      const recipe: (realm: Realm) => unknown = retained((realm) =>
        realm === ui
          ? attach(ui.__shareableHostUnpacker?.(unpack(initial, ui), unpack(hostDecorator, ui)), recipe)
          : realm.__shareableGuestUnpacker?.(hostId, ref(recipe), unpack(guestDecorator, realm)),
      );
      return ref(recipe);
    },
    createSynchronizable(value: object): Synchronizable {
      const cell = { value };
      const recipe: (realm: Realm) => unknown = retained((realm) =>
        realm.__synchronizableUnpacker?.(attach({ cell }, recipe)),
      );
      return attach({ cell }, recipe);
    },
    synchronizableGetDirty: read,
    synchronizableGetBlocking: read,
    synchronizableSetBlocking: ({ cell }: Synchronizable, value: object) => void (cell.value = value),
    ...noops('synchronizableLock', 'synchronizableUnlock'),

    registerCustomSerializable(determine: object, pack: object, unpackValue: object, id: number) {
      (ui.__customSerializationRegistry as object[])[id] = {
        determine: unpack(determine, ui),
        pack: unpack(pack, ui),
        unpack: unpack(unpackValue, ui),
      };
    },
    createCustomSerializable: (data: object, id: number) =>
      ref((realm) => realm.__customSerializableUnpacker?.(unpack(data, realm), id)),
    getStaticFeatureFlag: () => false,
    setDynamicFeatureFlag: noop,
    getUIRuntimeHolder: () => js.copy({}),
    getUISchedulerHolder: () => js.copy({}),
  };
}

/** react-native-worklets. */
export const worklets: Library = {
  package: 'react-native-worklets',
  versions: '*',
  modules: (run) => ({
    WorkletsModule: {
      ...noops('start', 'toggleSlowAnimationsOnUIRuntime'),
      installTurboModule() {
        const app = run.js.global as unknown as Realm;
        const runtime = (run.uiRuntime = new UiRuntime(run.js));
        for (const realm of [app, runtime.global]) realm.__workletsModuleProxy = createProxy(realm, run, runtime);
        app._WORKLETS_VERSION_CPP = app._WORKLETS_VERSION_JS;
        return true;
      },
    },
  }),
};
