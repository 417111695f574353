import path from 'node:path';
import { Call } from './call.ts';
import { ToolError } from './errors.ts';
import { isTransient } from './errors.ts';
import { ignoring } from './faults.ts';

/** A login shell that is missing or that fails adds nothing to the PATH. */
const isExit = (error: unknown) => error instanceof Error && 'command' in error;

const LOGIN_SHELL_TIMEOUT_MS = 10_000;
const PRIVATE_VARIABLES = /^(ELECTRON_RUN_AS_NODE|APPGLASS_SECRET_.*)$/;

/** A profile that fails or waits for input adds nothing, and must not hold up the search. */
async function readLoginPath(shell?: string): Promise<string> {
  const { shellEnv } = await import('shell-env');
  using call = new Call(LOGIN_SHELL_TIMEOUT_MS);
  return (await call.race(shellEnv(shell)).catch(ignoring(isTransient, isExit)))?.PATH ?? '';
}

/** Finds programs as the user's terminal would, even when Appglass was started from the Dock with a bare PATH. */
export class Programs {
  #loginPath?: Promise<string>;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** The environment for a child process: the login shell's PATH added, and nothing of ours. */
  async childEnv(): Promise<NodeJS.ProcessEnv> {
    const inherited = Object.entries(this.env).filter(
      ([name]) => !PRIVATE_VARIABLES.test(name) && name.toUpperCase() !== 'PATH',
    );
    return { ...Object.fromEntries(inherited), PATH: (await this.#folders([])).join(path.delimiter) };
  }

  async find(name: string, extraFolders: string[] = []): Promise<string | undefined> {
    const { default: which } = await import('which');
    const lookIn = async (folders: string[]) =>
      (await which(name, { path: folders.join(path.delimiter), nothrow: true })) ?? undefined;
    // The login shell can take a second to start, so it is asked last.
    return (await lookIn([...this.#ownFolders(), ...extraFolders])) ?? lookIn(await this.#folders(extraFolders));
  }

  async require(name: string, installHint: string, extraFolders: string[] = []): Promise<string> {
    const found = await this.find(name, extraFolders);
    if (found) return found;
    throw new ToolError(
      'missing_program',
      `${name} was not found. Looked in: ${(await this.#folders(extraFolders)).join(', ')}.`,
      { hint: installHint },
    );
  }

  #ownFolders(): string[] {
    return (this.env.PATH ?? this.env.Path ?? '').split(path.delimiter);
  }

  async #folders(extraFolders: string[]): Promise<string[]> {
    this.#loginPath ??= readLoginPath(this.env.SHELL);
    return [
      ...new Set([...this.#ownFolders(), ...(await this.#loginPath).split(path.delimiter), ...extraFolders]),
    ].filter(Boolean);
  }
}
