import { Call } from '../base/call.ts';
import { repeat } from '../base/repeat.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Metros } from './react-native/metros.ts';

const RETRY_MS = 500;
/** Metro prints its port before it listens. */
const LISTEN_WAIT_MS = 120_000;
const MAX_PORTS_AT_ONCE = 8;

/** Attaches each Metro whose address the terminal shows. Only the port is taken: it is always asked on this machine. */
export function followMetros(terminal: Terminal, metros: Metros): void {
  const seeking = new Map<number, AbortController>();
  terminal.on('exit', () => seeking.forEach((search) => search.abort()));
  terminal.on('announcement', (announcement) => {
    if (announcement.kind !== 'metro' || seeking.has(announcement.port) || seeking.size >= MAX_PORTS_AT_ONCE) return;
    const { port } = announcement;
    const search = new AbortController();
    const deadline = performance.now() + LISTEN_WAIT_MS;
    seeking.set(port, search);
    search.signal.addEventListener('abort', () => seeking.delete(port));
    repeat(RETRY_MS, search.signal, async () => {
      using call = new Call(LISTEN_WAIT_MS, search.signal);
      const isWatched = metros.watchedPorts.includes(port);
      if (isWatched || performance.now() > deadline || (await metros.connect(port, call, 'keep'))) search.abort();
    });
  });
}
