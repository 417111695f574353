import { Session } from 'node:inspector';
import { setTimeout as delay } from 'node:timers/promises';
import { MessageChannel, Worker } from 'node:worker_threads';
import { Channel } from '../run/channel.ts';
import { SERVE_READS, type RunApi, type ScreenReads, type SystemApi, type WorkerPorts } from '../run/protocol.ts';

/** How long a read waits for the app's thread to come to it. */
const PATIENCE_MS = 300;
/** A small nursery costs a few more scavenges and saves tens of megabytes. The old space is a large phone's. */
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };

interface AttachedWorker {
  params: { sessionId: string; workerInfo: { title: string } };
}

/** The thread of one run. It starts before it is needed, so that a reload finds its modules loaded. */
export class RunThread {
  readonly calls: Channel<RunApi>;
  /** Set once the bundle is here and debuggers can see the context. */
  hasContext = false;
  onError?: (error: Error) => void;
  readonly #reads: Channel<ScreenReads>;
  readonly #worker: Worker;

  constructor(workerFile: string, system: SystemApi) {
    const [calls, reads] = [new MessageChannel(), new MessageChannel()];
    const workerData: WorkerPorts = { calls: calls.port2, reads: reads.port2 };
    this.#worker = new Worker(workerFile, {
      workerData,
      transferList: [calls.port2, reads.port2],
      resourceLimits: HEAP,
    });
    this.#worker.on('error', (error) => {
      if (this.onError) this.onError(error);
      else throw error;
    });
    this.calls = new Channel(calls.port1, system);
    this.#reads = new Channel(reads.port1, {});
  }

  /** A device shows its last frame while JS is busy, so a read that waits too long interrupts the app's code. */
  async read<Name extends keyof ScreenReads>(name: Name): Promise<ReturnType<ScreenReads[Name]> | undefined> {
    const answer = this.#reads.ask<keyof ScreenReads>(name) as Promise<ReturnType<ScreenReads[Name]> | undefined>;
    if (await Promise.race([answer.then(() => true), delay(PATIENCE_MS, false)])) return answer;
    const inspector = this.#interrupt();
    return answer.finally(() => inspector.disconnect());
  }

  stop(): void {
    this.onError = () => {};
    this.calls.close();
    this.#reads.close();
    void this.#worker.terminate();
  }

  /** Node delivers inspector messages to a worker between any two steps of its code; nothing else gets in. */
  #interrupt(): Session {
    const inspector = new Session();
    inspector.connect();
    inspector.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }: AttachedWorker) => {
      if (!new RegExp(`\\b${this.#worker.threadId}\\b`).test(workerInfo.title)) return;
      const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: `${SERVE_READS}()` } });
      inspector.post('NodeWorker.sendMessageToWorker', { sessionId, message });
    });
    inspector.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return inspector;
  }
}
