import { EventEmitter, once } from 'node:events';
import type { Command } from './shell.ts';

export type Priority = 'V' | 'D' | 'I' | 'W' | 'E' | 'F';
export type Log = (priority: Priority, tag: string, message: string) => void;

interface Entry {
  time: number;
  priority: Priority;
  tag: string;
  message: string;
  pid: number;
  buffer: string;
}

const PRIORITIES = 'VDIWEFS';
const CAPACITY = 5000;

function format({ time, priority, tag, message, pid }: Entry, style?: string): string {
  const stamp =
    style === 'epoch'
      ? (time / 1000).toFixed(3).padStart(19)
      : new Date(time).toISOString().slice(5, 23).replace('T', ' ');
  const id = String(pid).padStart(5);
  return `${stamp} ${id} ${id} ${priority} ${tag.padEnd(8)}: ${message}\n`;
}

/** The device log: a ring buffer, and the `logcat` command that reads it. */
export class Logcat extends EventEmitter<{ entry: [Entry] }> {
  #entries: Entry[] = [];

  write(priority: Priority, tag: string, text: string, pid: number, buffer = 'main'): void {
    for (const message of text.split('\n')) {
      const entry = { time: Date.now(), priority, tag, message, pid, buffer };
      if (this.#entries.push(entry) > CAPACITY) this.#entries.shift();
      this.emit('entry', entry);
    }
  }

  command: Command = async (args, { print, signal }) => {
    if (args.includes('-c')) return void (this.#entries = []);
    const value = (flag: string) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
    const pid = value('--pid') ?? args.find((arg) => arg.startsWith('--pid='))?.slice('--pid='.length);
    const levels = new Map(
      args
        .filter((arg, at) => /^[\w*.]+(:[A-Z])?$/.test(arg) && !/^(-[bvtT]|--pid)$/.test(args[at - 1] ?? ''))
        .map((arg) => [...arg.split(':'), 'V'] as [string, string]),
    );
    const buffers = args.filter((_, at) => args[at - 1] === '-b').flatMap((names) => names.split(','));
    const tail = value('-t') ?? value('-T') ?? '';
    const since = /^\d+\.\d+$/.test(tail) ? Math.round(Number(tail) * 1000) : 0;
    const floorOf = (tag: string) => levels.get(tag) ?? levels.get('*') ?? (args.includes('-s') ? 'S' : 'V');
    const wanted = (entry: Entry) =>
      (!buffers.length || buffers.includes('all') || buffers.includes(entry.buffer)) &&
      entry.time >= since &&
      (!pid || entry.pid === Number(pid)) &&
      PRIORITIES.indexOf(entry.priority) >= PRIORITIES.indexOf(floorOf(entry.tag));
    const show = (entry: Entry) => {
      if (wanted(entry)) print(format(entry, value('-v')));
    };
    this.#entries
      .filter(wanted)
      .slice(/^\d+$/.test(tail) ? -Number(tail) : 0)
      .forEach(show);
    if (args.includes('-d') || args.includes('-t')) return;
    this.on('entry', show);
    await once(signal, 'abort');
    this.off('entry', show);
  };
}
