import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, watch } from 'node:fs';
import path from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { CWD_HEADER, SESSION_HEADER } from '../../shared/endpoint.ts';
import type { EngineFile } from '../../shared/engine-file.ts';
import { Call } from '../base/call.ts';
import { hasCode, ToolError } from '../base/errors.ts';
import { readEngineFile } from '../base/home.ts';
import { requestLocal, type LocalResponse } from '../base/http.ts';
import { packagePath } from '../base/package.ts';
import { findEngine } from '../base/running-engine.ts';

const START_TIMEOUT_MS = 30_000;
/** When two clients start an engine at once, one of the two gives way. */
const RIVAL_START_MS = 3000;

/** Starts an engine that outlives this process. */
async function startEngine(home: string): Promise<EngineFile> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const stalePid = readEngineFile(home)?.pid;
  const logFile = path.join(home, 'start.log');
  const log = openSync(logFile, 'w', 0o600);
  const env = { ...process.env, APPGLASS_HOME: home, ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }) };
  const child = spawn(process.execPath, [packagePath('dist', 'cli.js'), 'serve'], {
    cwd: home,
    env,
    detached: true,
    stdio: ['ignore', 'ignore', log],
    windowsHide: true,
  });
  closeSync(log);
  child.unref();
  const watcher = watch(home);
  using call = new Call(START_TIMEOUT_MS);
  const started = call.until(watcher, 'change', () =>
    readEngineFile(home)?.pid === stalePid ? undefined : readEngineFile(home),
  );
  try {
    const engine = await Promise.race([started, once(child, 'exit').then(() => call.within(RIVAL_START_MS, started))]);
    if (engine) return engine;
    throw new ToolError('engine_failed', `The engine did not start: ${readFileSync(logFile, 'utf8').trim()}`, {
      hint: 'Run `appglass serve` to see more.',
    });
  } finally {
    watcher.close();
    call.cancel(new ToolError('done', 'The wait is over.', { hint: '' }));
  }
}

/** Posts JSON-RPC to the engine of one home, starting it when there is none. */
export class EngineClient {
  #engine?: Promise<EngineFile>;

  constructor(
    private readonly home: string,
    private sessionId?: string,
    private readonly tools?: string,
  ) {}

  async callTool(name: string, args: unknown): Promise<CallToolResult> {
    const { body } = await this.post(
      JSON.stringify({ jsonrpc: '2.0', id: randomUUID(), method: 'tools/call', params: { name, arguments: args } }),
    );
    const { result, error } = JSON.parse(body) as { result?: CallToolResult; error?: { message: string } };
    if (result) return result;
    throw new ToolError('refused', `The engine refused the call: ${error?.message}`, {
      hint: 'Give the arguments as one JSON object.',
    });
  }

  async post(body: string, isRetry = false): Promise<LocalResponse> {
    const finding = (this.#engine ??= findEngine(this.home).then((found) => found ?? startEngine(this.home)));
    try {
      const { url, token } = await finding;
      const headers = {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        [CWD_HEADER]: Buffer.from(process.cwd()).toString('base64url'),
        ...(this.sessionId && { [SESSION_HEADER]: this.sessionId }),
      };
      // A fresh connection each time: a refused one proves that the call was not delivered, which a reset one does not.
      const response = await requestLocal(this.tools ? `${url}?tools=${encodeURIComponent(this.tools)}` : url, {
        headers,
        body,
        agent: false,
      });
      this.sessionId = (response.headers[SESSION_HEADER] as string | undefined) ?? this.sessionId;
      return response;
    } catch (error) {
      if (this.#engine === finding) this.#engine = undefined;
      if (isRetry || !hasCode(error, 'ECONNREFUSED')) throw error;
      return this.post(body, true);
    }
  }
}
