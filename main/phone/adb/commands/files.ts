import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import type { Storage } from '../../storage.ts';
import type { Command } from '../shell.ts';
import { fail, lines, operands, option } from './kit.ts';

/** The general programs of a shell. */
export function fileCommands(storage: Storage): Record<string, Command> {
  const split = (text: string) => text.replace(/\n$/, '').split('\n');
  const count = (args: string[]) => Number(option(args, '-n') ?? args[0]?.slice(1) ?? 10);
  const filter =
    (pick: (all: string[], args: string[]) => string[]): Command =>
    (args, { stdin }) =>
      stdin ? lines(pick(split(stdin), args)) : '';
  return {
    export() {},
    true: () => 0,
    false: () => 1,
    echo: (args) => `${args.join(' ')}\n`,
    cat: (paths) => Buffer.concat(paths.map((path) => storage.read(path))),
    rm: (args) => operands(args).forEach((path) => storage.remove(path)),
    mkdir: (args) => operands(args).forEach((path) => mkdirSync(storage.hostPath(path), { recursive: true })),
    ls(args) {
      const [path = '/'] = operands(args);
      const hosted = storage.hostPath(path);
      if (!existsSync(hosted)) fail(`${path}: No such file or directory`);
      return lines(statSync(hosted).isDirectory() ? readdirSync(hosted) : [path]);
    },
    grep(args, { stdin }) {
      const has = (flag: string) => args.some((arg) => arg.startsWith('-') && arg.includes(flag));
      const pattern = new RegExp(operands(args)[0] ?? '', has('i') ? 'i' : '');
      return lines(split(stdin).filter((line) => pattern.test(line) !== has('v'))) || 1;
    },
    head: filter((all, args) => all.slice(0, count(args))),
    tail: filter((all, args) => all.slice(-count(args))),
    date([format]) {
      const now = Date.now();
      const fields: Record<string, string> = {
        '%s': String(Math.floor(now / 1000)),
        '%N': `${String(now % 1000).padStart(3, '0')}000000`,
      };
      return `${format?.slice(1).replace(/%[sN]/g, (field) => fields[field] ?? field) ?? new Date(now).toUTCString()}\n`;
    },
  };
}
