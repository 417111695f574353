import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { CWD_HEADER, SESSION_HEADER } from '../../shared/endpoint.ts';
import type { EngineFile } from '../../shared/engine-file.ts';
import { hasCode, ToolError } from '../base/errors.ts';
import { requestLocal, type LocalResponse } from '../base/http.ts';
import type { NamedSecrets } from '../base/named-secrets.ts';
import { findEngine } from '../base/running-engine.ts';
import { startDetachedEngine } from './detached-engine.ts';

export const textOf = (content: CallToolResult['content']): string =>
  content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');

interface ClientOptions {
  sessionId?: string;
  toolGroups?: string;
  /** For an engine that has to be started, when this process has taken them out of its environment. */
  secrets?: NamedSecrets;
}

const UNAUTHORIZED = 401;

/** Posts JSON-RPC to the engine of one home, starting it when there is none. */
export class EngineClient {
  #engine?: Promise<EngineFile>;
  #sessionId?: string;

  constructor(
    private readonly home: string,
    private readonly options: ClientOptions = {},
  ) {
    this.#sessionId = options.sessionId;
  }

  async callTool(name: string, args: unknown): Promise<CallToolResult> {
    const { body } = await this.post(
      JSON.stringify({ jsonrpc: '2.0', id: randomUUID(), method: 'tools/call', params: { name, arguments: args } }),
    );
    const { result, error } = JSON.parse(body) as { result?: CallToolResult; error?: { message: string } };
    if (result) return result;
    throw new ToolError('refused', `The engine refused the call: ${error?.message}`, {
      hint: 'Correct the arguments and call again.',
    });
  }

  /** Where the engine listens. */
  find(): Promise<EngineFile> {
    return (this.#engine ??= findEngine(this.home).then(
      (found) => found ?? startDetachedEngine(this.home, this.options.secrets),
    ));
  }

  async post(body: string, isRetry = false): Promise<LocalResponse> {
    const finding = this.find();
    const { toolGroups } = this.options;
    try {
      const { url, token } = await finding;
      const headers = {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        [CWD_HEADER]: Buffer.from(process.cwd()).toString('base64url'),
        ...(this.#sessionId && { [SESSION_HEADER]: this.#sessionId }),
      };
      // A fresh connection each time: a refused one proves that the call was not delivered, which a reset one does not.
      const response = await requestLocal(toolGroups ? `${url}?tools=${encodeURIComponent(toolGroups)}` : url, {
        headers,
        body,
        agent: false,
      });
      this.#sessionId = (response.headers[SESSION_HEADER] as string | undefined) ?? this.#sessionId;
      // An engine with other tokens has taken the old one's port, and has done nothing with the call.
      if (response.status !== UNAUTHORIZED || isRetry) return response;
    } catch (error) {
      if (isRetry || !hasCode(error, 'ECONNREFUSED')) {
        this.#forget(finding);
        throw error;
      }
    }
    this.#forget(finding);
    return this.post(body, true);
  }

  #forget(finding: Promise<EngineFile>): void {
    if (this.#engine === finding) this.#engine = undefined;
  }
}
