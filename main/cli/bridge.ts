import { describeError, messageOf } from '../base/errors.ts';
import { HANDSHAKE_FILE, selectTools, type Handshake } from '../base/handshake.ts';
import { readEngineFile, readOwnJson } from '../base/home.ts';
import { parseJson } from '../base/parse-json.ts';
import { isAlive } from '../base/running-engine.ts';
import { EngineClient } from './engine-client.ts';
import { outdatedWarning } from './outdated.ts';

const INTERNAL_ERROR = -32_603;

interface Message {
  id?: unknown;
  method?: string;
  params?: { protocolVersion?: string };
}

/** JSON-RPC answers a message that it cannot read with a null id. The engine says what is wrong with it. */
function peek(line: string): Message {
  const message = (parseJson(line) ?? {}) as Message;
  return message.method === undefined ? { id: message.id ?? null } : message;
}

const failure = (message: string) => ({ error: { code: INTERNAL_ERROR, message } });

/** Relays a stdio client's lines to the engine, and the answers back. */
export class Bridge {
  readonly #engine: EngineClient;
  /** With it a client need not wait for the engine to start. An engine that runs already may be of another build. */
  readonly #handshake?: Handshake;
  /** The engine's answer to `initialize` names the session, so later messages wait for it. */
  #initialized?: Promise<unknown>;
  /** The process of the engine whose build has been compared with the installed one. */
  #checkedPid?: number;

  constructor(
    home: string,
    private readonly toolGroups: string | undefined,
    private readonly write: (line: string) => void,
  ) {
    this.#engine = new EngineClient(home, { toolGroups });
    if (!isAlive(readEngineFile(home)?.pid ?? 0))
      this.#handshake = readOwnJson(HANDSHAKE_FILE) as Handshake | undefined;
  }

  async relay(line: string): Promise<void> {
    const message = peek(line);
    const stored = this.#handshake && this.#storedAnswer(this.#handshake, message);
    if (stored) this.#answer(message, stored);
    if (message.method === 'initialize') {
      await (this.#initialized = this.#forward(line, stored ? {} : message));
    } else if (!stored) {
      await this.#initialized;
      await this.#forward(line, message);
    }
  }

  #storedAnswer(
    { protocolVersions, greeting, tools, prompts }: Handshake,
    { method, params }: Message,
  ): object | undefined {
    if (method === 'initialize') {
      const protocolVersion =
        protocolVersions.find((known) => known === params?.protocolVersion) ?? protocolVersions[0];
      return { result: { protocolVersion, ...greeting } };
    }
    if (method === 'prompts/list') return { result: { prompts } };
    try {
      return method === 'tools/list' ? { result: { tools: selectTools(tools, this.toolGroups) } } : undefined;
    } catch (error) {
      return failure(messageOf(error));
    }
  }

  async #forward(line: string, message: Message): Promise<void> {
    try {
      const { status, body } = await this.#engine.post(line);
      if (!body || message.id === undefined) return;
      // A refusal has no id of its own, and the client would wait for ever.
      if (status === 200) this.write(message.method === 'tools/call' ? await this.#withWarning(body) : body);
      else this.#answer(message, JSON.parse(body) as object);
    } catch (error) {
      this.#answer(message, failure(`The Appglass engine did not answer: ${describeError(error)}`));
    }
  }

  /** No agent reads a server's stderr, so one result carries the warning. */
  async #withWarning(body: string): Promise<string> {
    const engine = await this.#engine.find();
    if (engine.pid === this.#checkedPid) return body;
    this.#checkedPid = engine.pid;
    const text = outdatedWarning(engine);
    if (!text) return body;
    console.error(text);
    const answer = JSON.parse(body) as { result?: { content?: object[] } };
    answer.result?.content?.push({ type: 'text', text });
    return JSON.stringify(answer);
  }

  #answer({ id }: Message, content: object): void {
    if (id !== undefined) this.write(JSON.stringify({ ...content, jsonrpc: '2.0', id }));
  }
}
