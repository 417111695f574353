// One run of the app. Ending this thread frees all that the run held, and stops code that never yields.
import { workerData } from 'node:worker_threads';
import { dumpHierarchy } from '../adb/uiautomator.ts';
import { RuntimeTarget } from '../debugger/runtime-target.ts';
import { HermesAgent } from '../hermes/agent.ts';
import { TaskQueue } from '../hermes/task-queue.ts';
import { paint } from '../paint/paint.ts';
import { inputOf } from '../ui/input.ts';
import { answerAtOnce, Channel } from './channel.ts';
import {
  SERVE_READS,
  SERVE_TASKS,
  type RunApi,
  type ScreenReads,
  type SystemApi,
  type WorkerPorts,
} from './protocol.ts';
import { Run } from './run.ts';
import { SharedCells } from './shared-cells.ts';
import { installStackHook } from './stacks.ts';

function serve(ports: WorkerPorts): void {
  const cells = new SharedCells(ports.cells);
  const tasks = new TaskQueue(ports.tasks, cells, (task) => hermes.interrupt(task));
  let run: Run;
  // Debuggers reach a run only once its bundle is here.
  let hermes: HermesAgent;
  let target: RuntimeTarget;

  const system: Channel<SystemApi> = new Channel(ports.calls, {
    async download(plan) {
      run = new Run(plan, system);
      const failure = await run.download();
      if (failure || !run.bundle) return failure;
      const version = plan.debuggerVersion ?? run.bundle.version;
      hermes = new HermesAgent(run, version, cells, (isOver) => tasks.stayPaused(isOver, serveReads));
      target = new RuntimeTarget(run, version);
      system.tell('bundleArrived', version);
      return undefined;
    },
    start: () => run.start(),
    compileCache: () => run.compileCache(),
    configure: (config) => run.ui.configure(config),
    openUrl: (url) => void run.emit('url', url),
    emit: (event) => run.js.emit(event),
    ping() {},
    touch: (...args) => inputOf(run.ui).touch(...args),
    pressKey: (...args) => inputOf(run.ui).pressKey(...args),
    type: (text) => inputOf(run.ui).type(text),
    runDebuggerTasks: (number) => tasks.runUpTo(number),
    evaluate: (...args) => hermes.evaluate(...args),
    followHost: (state) => target.follow(state),
    addBinding: (name) => target.addBinding(name),
    runStartScript: (source) => target.runStartScript(source),
    responseBody: (requestId) => target.responseBody(requestId),
  } satisfies RunApi);

  const serveReads = answerAtOnce(ports.reads, {
    pixels: () => paint(run.ui),
    hierarchy: () => dumpHierarchy(run.ui, run.plan.packageName),
  } satisfies ScreenReads);
  Object.assign(globalThis, { [SERVE_READS]: serveReads, [SERVE_TASKS]: () => tasks.runUpTo() });

  // The app's promises belong to its own realm; a rejection of one of ours is a fault in the phone.
  process.on('unhandledRejection', (reason, promise) => {
    if (promise instanceof Promise) throw reason;
    run.js.rejected(reason);
  });
}

installStackHook();
serve(workerData as WorkerPorts);
