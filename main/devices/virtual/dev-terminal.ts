// A project's dev server in one of the engine's terminals, where agent and developer can read it and press its keys.
import path from 'node:path';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import type { Terminals } from '../../terminals/terminals.ts';
import { serverCommand } from './dev-server.ts';
import type { Project } from './project.ts';

const SIZE = { cols: 120, rows: 40 };
const SEARCHED_LINES = 80;
const FAILURE_LINES = 15;
const STOP_GRACE_MS = 500;
const STOP_TIMEOUT_MS = 15_000;
/** The frames of a stack that lie in Node or in a package. */
const LIBRARY_FRAME = /^\s+at .*(node:|node_modules|<anonymous>)/;
/** Metro's advice to a debugger that comes early, and its complaint about the DevTools window that we keep it from downloading. */
const BESIDE_THE_POINT =
  /^.*Waiting for a DevTools connection.*(\n {4}.*)*|^.*installing React Native DevTools.*\s+.*/gm;

export function openServerTerminal(
  project: Project,
  port: number,
  terminals: Terminals,
  call: Call,
): Promise<Terminal> {
  const { name, args, env } = serverCommand(project, port);
  return terminals.open(
    {
      ...SIZE,
      name: `${name} ${path.basename(project.folder)}`,
      command: process.execPath,
      args,
      cwd: project.folder,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    },
    call,
  );
}

/** The last lines that say something, which leaves out a QR code and the frames of libraries. */
export const lastLines = ({ screen }: Terminal, count: number): string[] =>
  screen
    .tail(SEARCHED_LINES)
    .replace(BESIDE_THE_POINT, '')
    .split('\n')
    .filter((line) => /\w/.test(line) && !LIBRARY_FRAME.test(line))
    .slice(-count);

export const serverStopped = (terminal: Terminal): ToolError =>
  new ToolError(
    'start_failed',
    [`The dev server stopped with code ${terminal.exit?.code}:`, ...lastLines(terminal, FAILURE_LINES)].join('\n'),
    { hint: `Fix what it reports and try again. rc_read_screen {session_id: "${terminal.id}"} has all of it.` },
  );

export async function closeServerTerminal(terminal: Terminal, terminals: Terminals): Promise<void> {
  using call = new Call(STOP_TIMEOUT_MS);
  await terminals.stop(terminal, 'SIGTERM', STOP_GRACE_MS, call);
}
