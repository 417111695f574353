import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { CWD_HEADER, SESSION_HEADER } from '../../shared/endpoint.ts';
import type { EngineFile } from '../../shared/engine-file.ts';
import { hasCode, ToolError } from '../base/errors.ts';
import { requestLocal, type LocalResponse } from '../base/http.ts';
import { findEngine } from '../base/running-engine.ts';
import { startDetachedEngine } from './detached-engine.ts';

export const textOf = (content: CallToolResult['content']): string =>
  content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');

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
      hint: 'Correct the arguments and call again.',
    });
  }

  /** Where the engine listens. */
  find(): Promise<EngineFile> {
    return (this.#engine ??= findEngine(this.home).then((found) => found ?? startDetachedEngine(this.home)));
  }

  async post(body: string, isRetry = false): Promise<LocalResponse> {
    const finding = this.find();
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
