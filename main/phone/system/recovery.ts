import { statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import WebSocket from 'ws';
import { askStatus } from './dev-server.ts';

const POLL_MS = 300;
/** A fix can also be in a file that the error does not name. */
const RETRY_ANYWAY_MS = 20_000;
/** The dev server's own watcher may see a change later than we do. */
const WATCHER_LAG_MS = 700;

const changedAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs;

/** Resolves when a load that failed may now work: the dev server came back, or a suspect file or its folder changed. */
export async function untilWorthRetrying(metro: URL, suspects: string[], signal: AbortSignal): Promise<void> {
  const watched = suspects.flatMap((file) => [file, path.dirname(file)]);
  const isUp = async () => (await askStatus(metro)) !== undefined;
  const stamps = () => watched.map(changedAt).join();
  const [before, deadline] = [stamps(), performance.now() + RETRY_ANYWAY_MS];
  // An edit from just before the failure may not have been in the bundle that failed.
  const wasJustEdited = watched.some((file) => Date.now() - (changedAt(file) ?? 0) < 2 * WATCHER_LAG_MS);
  const wasUp = watched.length > 0 && (await isUp());
  for (;;) {
    await delay(POLL_MS, undefined, { signal });
    if (!(await isUp())) continue;
    if (!wasUp || performance.now() > deadline) return;
    if (wasJustEdited || stamps() !== before) return delay(WATCHER_LAG_MS, undefined, { signal });
  }
}

/** Calls `onEdit` when the bundle's sources change. An app that threw at start or never yields cannot hear that itself. */
export function watchForEdit(metro: URL, bundleUrl: string, onEdit: () => void, signal: AbortSignal): void {
  const socket = new WebSocket(`ws://${metro.host}/hot`);
  socket.on('open', () => socket.send(JSON.stringify({ type: 'register-entrypoints', entryPoints: [bundleUrl] })));
  socket.on('message', (data: Buffer) => {
    const { type, body } = JSON.parse(data.toString()) as { type: string; body?: Partial<Record<string, unknown[]>> };
    if (type === 'update' && !signal.aborted && (body?.modified?.length || body?.added?.length)) onEdit();
  });
  // Without a dev server there are no edits to hear of; Reload still works.
  socket.on('error', () => {});
  signal.addEventListener('abort', () => socket.terminate());
}
