import { Session } from 'node:inspector';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';

interface AttachedWorker {
  params: { sessionId: string; workerInfo: { title: string } };
}

/**
 * Calls a global function of a worker that may be busy. Node delivers inspector messages between any two steps of a
 * worker's code, and nothing else gets in. Resolves when the function has returned, or the worker has been stopped.
 */
export async function callInWorker({ threadId }: Worker, globalName: string, stopped: AbortSignal): Promise<void> {
  if (stopped.aborted) return;
  const inspector = new Session();
  const attached: string[] = [];
  inspector.connect();
  inspector.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }: AttachedWorker) => {
    attached.push(sessionId);
    if (!new RegExp(`\\b${threadId}\\b`).test(workerInfo.title)) return;
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: `${globalName}()` } });
    inspector.post('NodeWorker.sendMessageToWorker', { sessionId, message });
  });
  await new Promise<void>((resolve) => {
    const finish = () => {
      stopped.removeEventListener('abort', finish);
      resolve();
    };
    stopped.addEventListener('abort', finish);
    inspector.once('NodeWorker.receivedMessageFromWorker', finish);
    inspector.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  });
  // A session must not be ended inside one of its own events.
  await nextTurn();
  // Disconnecting alone leaves each worker's end open, and Node keeps a worker with an open end paused after a breakpoint.
  for (const sessionId of attached) inspector.post('NodeWorker.detach', { sessionId });
  inspector.disconnect();
}
