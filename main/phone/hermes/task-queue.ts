import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { DebuggerTask } from '../run/protocol.ts';
import type { SharedCells } from '../run/shared-cells.ts';

/** The debugger's tasks. As on Hermes, each runs once: in its turn if the app is idle, and otherwise from an interrupt. */
export class TaskQueue {
  #wanted = 0;
  #isRunning = false;

  constructor(
    private readonly port: MessagePort,
    private readonly cells: SharedCells,
    private readonly perform: (task: DebuggerTask) => void,
  ) {}

  /** An interrupt that lands in a task leaves the later ones to the loop that is running it. */
  runUpTo(number = this.cells.get('sentTask')): void {
    this.#wanted = Math.max(this.#wanted, number);
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      while (this.cells.get('begunTask') < this.#wanted) {
        const next = receiveMessageOnPort(this.port);
        if (!next) return;
        this.cells.set('begunTask', this.cells.get('begunTask') + 1);
        this.perform(next.message as DebuggerTask);
      }
    } finally {
      this.#isRunning = false;
    }
  }

  /** Runs nothing but tasks and `alsoServe` until `isOver`. The pause may have begun inside a task. */
  stayPaused(isOver: () => boolean, alsoServe: () => void): void {
    const wasRunning = this.#isRunning;
    this.#isRunning = false;
    this.cells.set('isPaused', 1);
    this.cells.blockUntil(() => {
      this.runUpTo();
      alsoServe();
      return isOver();
    });
    this.cells.set('isPaused', 0);
    this.#isRunning = wasRunning;
  }
}
