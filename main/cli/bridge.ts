import { describeError, messageOf } from '../base/errors.ts';
import { HANDSHAKE_FILE, selectTools, type Handshake } from '../base/handshake.ts';
import { readEngineFile, readOwnJson } from '../base/home.ts';
import { parseJson } from '../base/parse-json.ts';
import { isAlive } from '../base/running-engine.ts';
import { EngineClient } from './engine-client.ts';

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

  constructor(
    home: string,
    private readonly toolGroups: string | undefined,
    private readonly write: (line: string) => void,
  ) {
    this.#engine = new EngineClient(home, undefined, toolGroups);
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
      if (status === 200) this.write(body);
      else this.#answer(message, JSON.parse(body) as object);
    } catch (error) {
      this.#answer(message, failure(`The Appglass engine did not answer: ${describeError(error)}`));
    }
  }

  #answer({ id }: Message, content: object): void {
    if (id !== undefined) this.write(JSON.stringify({ ...content, jsonrpc: '2.0', id }));
  }
}
