import { stat } from 'node:fs/promises';
import path from 'node:path';
import { ToolError } from '../base/errors.ts';
import { ignoring } from '../base/faults.ts';
import { expandHome } from '../base/paths.ts';
import type { Programs } from '../base/programs.ts';

export interface LaunchRequest {
  command: string;
  args: string[];
  cwd?: string;
  /** A variable that is undefined is not inherited. */
  env?: NodeJS.ProcessEnv;
  /** The folder that a relative `cwd` starts from, if the caller's is known. */
  callerCwd?: string;
}

export interface Launch {
  file: string;
  /** A string is a whole Windows command line. */
  args: string[] | string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** These describe the terminal that Appglass itself was started in. */
const OUTER_TERMINAL = /^(TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|TERM|TERM_PROGRAM.*|COLUMNS|LINES)$/;
const CMD_SPECIAL = /[()[\]%!^"`<>&|;, *?]/g;

/** Batch files run only through cmd.exe, which parses the line once, and again where the script passes `%*` on. */
export function batchCommandLine(file: string, args: string[]): string {
  if (args.some((arg) => /[\r\n]/.test(arg)))
    throw new ToolError('bad_arguments', `${file} is a batch file, which cannot take a line break in an argument.`, {
      hint: 'Pass the text in a file or in env.',
    });
  const escape = (text: string) => text.replace(CMD_SPECIAL, '^$&');
  // A doubled quote keeps the second parse inside the quotes, where a backslash would not.
  const quote = (arg: string) => (/^[\w./:@+-]+$/.test(arg) ? arg : `"${arg.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`);
  return `/d /s /c "${[file, ...args.map(quote)].map(escape).join(' ')}"`;
}

async function findFolder({ cwd = '.', callerCwd }: LaunchRequest): Promise<string> {
  const folder = path.resolve(callerCwd ?? process.cwd(), expandHome(cwd));
  if ((await stat(folder).catch(ignoring('ENOENT', 'ENOTDIR', 'EACCES', 'ENAMETOOLONG')))?.isDirectory()) return folder;
  throw new ToolError('missing_folder', `There is no folder ${folder}.`, {
    hint: 'Give cwd as the absolute path of an existing folder.',
  });
}

async function findProgram(command: string, cwd: string, searchPath: string): Promise<string> {
  const { default: which } = await import('which');
  const isPath = path.basename(command) !== command;
  const wanted = isPath ? path.resolve(cwd, expandHome(command)) : command;
  const folders = searchPath.split(path.delimiter).map((folder) => path.resolve(cwd, folder));
  const found = await which(wanted, { path: folders.join(path.delimiter), nothrow: true });
  if (found) return found;
  throw new ToolError(
    'missing_program',
    isPath ? `${wanted} is missing or not executable.` : `${command} was not found. Looked in: ${folders.join(', ')}.`,
    {
      hint: /\s/.test(command)
        ? 'command is the program alone; its arguments go in args. For a shell line, use command "sh" with args ["-c", line].'
        : 'Install it, or give its full path.',
    },
  );
}

/** Checks a request first, because a terminal reports a missing program or folder only as an exit code. */
export async function prepareLaunch(request: LaunchRequest, programs: Programs): Promise<Launch> {
  const cwd = await findFolder(request);
  const inherited = Object.entries(await programs.childEnv()).filter(([name]) => !OUTER_TERMINAL.test(name));
  const env: NodeJS.ProcessEnv = {
    TERM: 'xterm-256color',
    // An app started from the Dock has no locale, and programs then garble anything but ASCII.
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    ...Object.fromEntries(inherited),
    ...request.env,
  };
  for (const [name, value] of Object.entries(env)) if (value === undefined) delete env[name];
  const file = await findProgram(request.command, cwd, env.PATH ?? '');
  if (process.platform === 'win32' && /\.(cmd|bat)$/i.test(file))
    return { file: process.env.ComSpec ?? 'cmd.exe', args: batchCommandLine(file, request.args), cwd, env };
  return { file, args: request.args, cwd, env };
}
