import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Library, Linked } from '../libraries/library.ts';
import { noop, noops } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import { UI_RUNTIME_ID } from './runtime.ts';
import { Runtimes } from './runtimes.ts';
import { retained, type Realm } from './serializable.ts';

/** Earlier versions compile their unpackers into the native library, and later ones hand them over from JS. */
const FIRST_TO_SEND_UNPACKERS = 9;
const CPP_RAW_STRING = /R"(\w*)\((?<code>.*)\)\1"/s;

interface Synchronizable {
  cell: { value: unknown; isFixed: boolean };
}

/** Values that all runtimes share. With one thread, they need no lock. A fixed one holds a bare number or boolean. */
function synchronizables(here: Realm, { transit: { unpack, attach } }: Runtimes): object {
  const read = ({ cell }: Synchronizable) => (cell.isFixed ? cell.value : unpack(cell.value as object, here));
  const write = ({ cell }: Synchronizable, value: unknown) => void (cell.value = value);
  return {
    createSynchronizable(value: unknown, isFixed = false): Synchronizable {
      const cell = { value, isFixed };
      const recipe: (realm: Realm) => unknown = retained((realm) =>
        realm.__synchronizableUnpacker?.(attach({ cell }, recipe), isFixed),
      );
      return attach({ cell }, recipe);
    },
    synchronizableGetDirty: read,
    synchronizableGetBlocking: read,
    synchronizableSetDirty: write,
    synchronizableSetBlocking: write,
    ...noops('synchronizableLock', 'synchronizableUnlock'),
  };
}

/** `__workletsModuleProxy` for the runtime whose global is `here`. */
function createProxy(here: Realm, runtimes: Runtimes): object {
  const { js, app, transit } = runtimes;
  const { ref, unpack, attach } = transit;
  const runSync = (which: number, worklet: object) => runtimes.runSync(which, worklet, here);
  const runOnUISync = (worklet: object) => runSync(UI_RUNTIME_ID, worklet);
  /** Its arguments are triples of code, location and source map. */
  const loadUnpackers = (...triples: string[]) =>
    runtimes.prepare((runtime) => {
      for (let at = 0; at < triples.length; at += 3)
        runtime.evaluate(`(${triples[at]}\n)`, triples[at + 1] ?? '').call({ __closure: {} });
    });
  return {
    ...transit.serializers('createSerializable', here),
    ...synchronizables(here, runtimes),
    loadUnpackers,
    loadUnpackersWithCode: loadUnpackers,
    scheduleOnUI: runtimes.scheduleOnUi,
    runOnUISync,
    executeOnUIRuntimeSync: runOnUISync,
    createWorkletRuntime: runtimes.create,
    runOnRuntimeSync: runSync,
    runOnRuntimeSyncWithId: runSync,
    scheduleOnRuntime: runtimes.schedule,
    scheduleOnRuntimeWithId: runtimes.schedule,
    scheduleOnRN: runtimes.scheduleOnApp,
    handlePromise: (settle: object, value: object) => js.post(() => runtimes.inApp(settle)(unpack(value, app))),
    reportFatalErrorOnJS: (message: string, stack: string, name: string) =>
      runtimes.ui.reportFatal({ name, message, stack }),

    createShareable(
      hostId: number,
      initial: object,
      _initSynchronously: boolean,
      hostDecorator: object,
      guestDecorator: object,
    ) {
      const host = runtimes.find(hostId).global;
      const recipe: (realm: Realm) => unknown = retained((realm) =>
        realm === host
          ? attach(host.__shareableHostUnpacker?.(unpack(initial, host), unpack(hostDecorator, host)), recipe)
          : realm.__shareableGuestUnpacker?.(hostId, ref(recipe), unpack(guestDecorator, realm)),
      );
      return ref(recipe);
    },
    registerCustomSerializable: (determine: object, pack: object, unpackValue: object, id: number) =>
      runtimes.prepare((runtime) => {
        (runtime.global.__customSerializationRegistry as object[])[id] = {
          determine: runtime.unpack(determine),
          pack: runtime.unpack(pack),
          unpack: runtime.unpack(unpackValue),
        };
      }),
    createCustomSerializable: (data: object, id: number) =>
      ref((realm) => realm.__customSerializableUnpacker?.(unpack(data, realm), id)),
    makeWeakSerializableRef: (serializable: object) => ({ weak: new WeakRef(serializable) }),
    derefWeakSerializableRef: (marker?: { weak?: WeakRef<object> }) => marker?.weak?.deref(),
    getStaticFeatureFlag: () => false,
    setDynamicFeatureFlag: noop,
    getUIRuntimeHolder: () => js.copy({}),
    getUISchedulerHolder: () => js.copy({}),
  };
}

/** Runs the JS that a native build compiles in, from the package's own C++ files. */
function loadCompiledUnpackers(runtimes: Runtimes, { folder }: Linked): void {
  if (!folder)
    throw new runtimes.app.Error(
      "This version of react-native-worklets is loaded from the app's node_modules. Start the virtual phone in the app's folder.",
    );
  const resources = path.join(folder, 'Common', 'cpp', 'worklets', 'Resources');
  for (const file of readdirSync(resources)) {
    const code = CPP_RAW_STRING.exec(readFileSync(path.join(resources, file), 'utf8'))?.groups?.code;
    if (code) runtimes.prepare((runtime) => void runtime.evaluate(code, file));
  }
}

function install(run: Run, linked: Linked): true {
  const runtimes = (run.worklets = new Runtimes(run.js));
  const { app } = runtimes;
  app._WORKLETS_VERSION_CPP = app._WORKLETS_VERSION_JS;
  app.__workletsModuleProxy = createProxy(app, runtimes);
  runtimes.prepare(({ global }) => void (global.__workletsModuleProxy = createProxy(global, runtimes)));
  const minor = /^0\.(\d+)/.exec(String(app._WORKLETS_VERSION_JS))?.[1];
  if (Number(minor) < FIRST_TO_SEND_UNPACKERS) loadCompiledUnpackers(runtimes, linked);
  return true;
}

/** Reanimated 3 has worklets within it. Its JS gives the one unpacker as code. */
function installForReanimated3(run: Run, valueUnpacker: string): true {
  const runtimes = (run.worklets = new Runtimes(run.js));
  runtimes.prepare(
    (runtime) => void (runtime.global.__valueUnpacker = runtime.evaluate(`(${valueUnpacker}\n)`, 'valueUnpacker')),
  );
  runtimes.app.__workletsModuleProxy = { makeShareableClone: runtimes.transit.cloner(runtimes.app) };
  return true;
}

const modules: Library['modules'] = (run, linked) => ({
  WorkletsModule: {
    ...noops('start', 'toggleSlowAnimationsOnUIRuntime'),
    installTurboModule: (argument: unknown) =>
      typeof argument === 'string' ? installForReanimated3(run, argument) : install(run, linked),
  },
});

export const worklets: Library = { package: 'react-native-worklets', versions: '>=0.5', modules };
export const workletsOfReanimated3: Library = { package: 'react-native-reanimated', versions: '^3.17', modules };
