import { describeError } from '../base/errors.ts';
import { readEngineFile } from '../base/home.ts';
import { isAlive } from '../base/running-engine.ts';
import { EngineClient } from './engine-client.ts';
import { HandshakeMemo, type ClientMessage } from './handshake-memo.ts';

const INTERNAL_ERROR = -32_603;

function peek(line: string): ClientMessage {
  try {
    return { ...(JSON.parse(line) as ClientMessage) };
  } catch {
    // JSON-RPC answers a message that it cannot read with a null id.
    return { id: null };
  }
}

/** Relays a stdio client's lines to the engine, and the answers back. */
export class Bridge {
  readonly #engine: EngineClient;
  /** Only for an engine that this bridge starts: one that runs already may be of another build. */
  readonly #memo?: HandshakeMemo;
  /** The engine's answer to `initialize` names the session, so later messages wait for it. */
  #initialized?: Promise<unknown>;

  constructor(
    home: string,
    toolGroups: string | undefined,
    private readonly write: (line: string) => void,
  ) {
    this.#engine = new EngineClient(home, undefined, toolGroups);
    if (!isAlive(readEngineFile(home)?.pid ?? 0)) this.#memo = new HandshakeMemo(home, toolGroups);
  }

  async relay(line: string): Promise<void> {
    const message = peek(line);
    const remembered = this.#memo?.recall(message);
    if (remembered) this.#answer(message, { result: remembered });
    if (message.method === 'initialize') {
      await (this.#initialized = this.#forward(line, remembered ? {} : message));
    } else if (!remembered) {
      await this.#initialized;
      await this.#forward(line, message);
    }
  }

  async #forward(line: string, message: ClientMessage): Promise<void> {
    try {
      const { status, body } = await this.#engine.post(line);
      if (!body || message.id === undefined) return;
      // A refusal has no id of its own, and the client would wait for ever.
      if (status !== 200) return this.#answer(message, JSON.parse(body) as object);
      this.write(body);
      this.#memo?.remember(message, body);
    } catch (error) {
      this.#answer(message, {
        error: { code: INTERNAL_ERROR, message: `The Appglass engine did not answer: ${describeError(error)}` },
      });
    }
  }

  #answer({ id }: ClientMessage, content: object): void {
    if (id !== undefined) this.write(JSON.stringify({ ...content, jsonrpc: '2.0', id }));
  }
}
