// One run of the app. Ending this thread frees all that the run held, and stops code that never yields.
import { workerData } from 'node:worker_threads';
import { dumpHierarchy } from '../adb/uiautomator.ts';
import { V8Session } from '../debugger/v8-session.ts';
import { paint } from '../paint/paint.ts';
import { inputOf } from '../ui/input.ts';
import { Channel } from './channel.ts';
import { formatStackAsHermes } from './js-context.ts';
import { SERVE_READS, type RunApi, type ScreenReads, type SystemApi, type WorkerPorts } from './protocol.ts';
import { Run } from './run.ts';

function serve(ports: WorkerPorts): void {
  const debuggers = new Map<string, V8Session>();
  let run: Run;

  const system: Channel<SystemApi> = new Channel(ports.calls, {
    download: (plan) => (run = new Run(plan, system)).download(),
    start() {
      for (const session of debuggers.values()) session.runStartScripts();
      return run.start();
    },
    compileCache: () => run.compileCache(),
    configure: (config) => run.ui.configure(config),
    openUrl: (url) => void run.emit('url', url),
    emit: (event) => run.js.emit(event),
    ping() {},
    touch: (...args) => inputOf(run.ui).touch(...args),
    pressKey: (...args) => inputOf(run.ui).pressKey(...args),
    type: (text) => inputOf(run.ui).type(text),
    attachDebugger: (id, state) =>
      void debuggers.set(id, new V8Session(run, state, (message) => system.tell('debuggerEvent', id, message))),
    debuggerRequest: (id, request, state) => debuggers.get(id)?.handle(request, state) ?? Promise.resolve({}),
    detachDebugger(id) {
      debuggers.get(id)?.close();
      debuggers.delete(id);
    },
  } satisfies RunApi);

  const reads = new Channel(ports.reads, {
    pixels: () => paint(run.ui),
    hierarchy: () => dumpHierarchy(run.ui, run.plan.packageName),
  } satisfies ScreenReads);
  Object.assign(globalThis, { [SERVE_READS]: () => reads.drain() });

  // The app's promises belong to its own realm; a rejection of one of ours is a fault in the phone.
  process.on('unhandledRejection', (reason, promise) => {
    if (promise instanceof Promise) throw reason;
    run.js.rejected(reason);
  });
}

Error.prepareStackTrace = formatStackAsHermes;
serve(workerData as WorkerPorts);
