import type { Command, Outcome } from '../shell.ts';

export const lines = (list: string[]): string => list.map((line) => `${line}\n`).join('');
export const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith('-'));
export const option = (args: string[], flag: string): string | undefined =>
  args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;

export function fail(message: string): never {
  throw new Error(message);
}

export const subcommands =
  (table: Record<string, (...args: string[]) => Outcome | Promise<Outcome>>) =>
  ([name = '', ...args]: string[]): ReturnType<Command> =>
    Object.hasOwn(table, name) ? table[name]?.(...args) : fail(`Unknown command: ${name}`);
