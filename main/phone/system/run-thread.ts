import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { KB_PER_EVALUATION } from '../hermes/evaluation-memory.ts';
import { Channel } from '../run/channel.ts';
import {
  SERVE_READS,
  SERVE_TASKS,
  type DebuggerTask,
  type RunApi,
  type ScreenReads,
  type SystemApi,
  type WorkerPorts,
} from '../run/protocol.ts';
import { SharedCells } from '../run/shared-cells.ts';
import { callInWorker } from './call-in-worker.ts';

/** How long a read waits for the app's thread to come to it. */
const PATIENCE_MS = 300;
/** The same for a debugger's task. An idle thread takes it sooner, which saves an interrupt. */
const TASK_PATIENCE_MS = 10;
/** A small nursery costs a few more scavenges and saves tens of megabytes. The old space is a large phone's. */
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };

/** The thread of one run. It starts before it is needed, so that a reload finds its modules loaded. */
export class RunThread {
  readonly calls: Channel<RunApi>;
  /** Set once the bundle is here and debuggers can see the context. */
  hasContext = false;
  onError?: (error: Error) => void;
  readonly #reads: Channel<ScreenReads>;
  readonly #tasks: MessagePort;
  readonly #cells = new SharedCells();
  readonly #worker: Worker;
  readonly #stopped = new AbortController();
  #lastTaskInterrupt = Promise.resolve();

  constructor(workerFile: string, system: SystemApi) {
    const [calls, reads, tasks] = [new MessageChannel(), new MessageChannel(), new MessageChannel()];
    const workerData: WorkerPorts = {
      calls: calls.port2,
      reads: reads.port2,
      tasks: tasks.port2,
      cells: this.#cells.buffer,
    };
    this.#worker = new Worker(workerFile, {
      workerData,
      transferList: [calls.port2, reads.port2, tasks.port2],
      resourceLimits: HEAP,
    });
    this.#worker.on('error', (error) => {
      if (this.onError) this.onError(error);
      else throw error;
    });
    this.calls = new Channel(calls.port1, system);
    this.#reads = new Channel(reads.port1, {});
    this.#tasks = tasks.port1;
    setMaxListeners(0, this.#stopped.signal);
  }

  get isEvaluating(): boolean {
    return this.#cells.get('isEvaluating') === 1;
  }

  get isPaused(): boolean {
    return this.#cells.get('isPaused') === 1;
  }

  /** The native memory that Hermes would be holding for debuggers' evaluations. */
  get heldKb(): number {
    return this.#cells.get('heldEvaluations') * KB_PER_EVALUATION;
  }

  /** A device shows its last frame while JS is busy, so a read that waits too long interrupts the app's code. */
  async read<Name extends keyof ScreenReads>(name: Name): Promise<ReturnType<ScreenReads[Name]> | undefined> {
    const answer = this.#reads.ask<keyof ScreenReads>(name) as Promise<ReturnType<ScreenReads[Name]> | undefined>;
    this.#cells.wake();
    if (!(await Promise.race([answer.then(() => true), delay(PATIENCE_MS, false)]))) void this.#breakIn(SERVE_READS);
    return answer;
  }

  /** Has a debugger's task run whether the app is idle, busy or paused. */
  interrupt(task: DebuggerTask): void {
    const cells = this.#cells;
    const number = cells.get('sentTask') + 1;
    this.#tasks.postMessage(task);
    cells.set('sentTask', number);
    cells.wake();
    this.calls.tell('runDebuggerTasks', number);
    const breakInIfWaiting = () => (cells.get('begunTask') < number ? this.#breakIn(SERVE_TASKS) : undefined);
    // One interrupt serves every task that is waiting by then.
    setTimeout(
      () => (this.#lastTaskInterrupt = this.#lastTaskInterrupt.then(breakInIfWaiting)),
      this.isEvaluating ? 0 : TASK_PATIENCE_MS,
    );
  }

  stop(): void {
    this.onError = () => {};
    this.calls.close();
    this.#reads.close();
    this.#tasks.close();
    this.#stopped.abort();
    void this.#worker.terminate();
    // A paused thread cannot be ended until it goes on.
    this.#cells.set('isStopped', 1);
    this.#cells.wake();
  }

  async #breakIn(globalName: string): Promise<void> {
    if (!this.isPaused) await callInWorker(this.#worker, globalName, this.#stopped.signal);
  }
}
