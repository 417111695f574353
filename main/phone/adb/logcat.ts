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

  write(priority: Priority, tag: string, text: string, pid: number): void {
    for (const message of text.split('\n')) {
      const entry = { time: Date.now(), priority, tag, message, pid };
      if (this.#entries.push(entry) > CAPACITY) this.#entries.shift();
      this.emit('entry', entry);
    }
  }

  command: Command = async (args, { print, signal }) => {
    if (args.includes('-c')) return void (this.#entries = []);
    const value = (flag: string) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
    const pid = value('--pid') ?? args.find((arg) => arg.startsWith('--pid='))?.slice('--pid='.length);
    const levels = new Map(
      args.filter((arg) => /^[\w*]+:[A-Z]$/.test(arg)).map((arg) => arg.split(':') as [string, string]),
    );
    const tail = value('-t') ?? value('-T') ?? '';
    const since = /^\d+\.\d+$/.test(tail) ? Number(tail) * 1000 : 0;
    const floorOf = (tag: string) => levels.get(tag) ?? levels.get('*') ?? (args.includes('-s') ? 'S' : 'V');
    const wanted = (entry: Entry) =>
      value('-b') !== 'crash' &&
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
