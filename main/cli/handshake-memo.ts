import { statSync } from 'node:fs';
import path from 'node:path';
import { readOwnJson, writePrivate } from '../base/home.ts';
import { packagePath, VERSION } from '../base/package.ts';

export interface ClientMessage {
  id?: unknown;
  method?: string;
  params?: { protocolVersion?: string };
}

interface Stored {
  build: string;
  results: Record<string, unknown>;
}

const REMEMBERED = new Set(['initialize', 'tools/list', 'prompts/list']);

/** What this build answered to a client's opening questions last time. With it a client need not wait for the engine to start. */
export class HandshakeMemo {
  readonly #file: string;
  readonly #stored: Stored;

  constructor(
    home: string,
    private readonly toolGroups = '',
  ) {
    const cli = packagePath('dist', 'cli.js');
    const build = `${VERSION} ${cli} ${statSync(cli).mtimeMs}`;
    this.#file = path.join(home, 'handshake.json');
    const earlier = readOwnJson<Stored>(this.#file);
    this.#stored = { build, results: (earlier?.build === build && earlier.results) || {} };
  }

  recall(message: ClientMessage): unknown {
    return this.#stored.results[this.#keyOf(message)];
  }

  remember(message: ClientMessage, body: string): void {
    if (!REMEMBERED.has(message.method ?? '') || this.recall(message)) return;
    this.#stored.results[this.#keyOf(message)] = (JSON.parse(body) as { result?: unknown }).result;
    writePrivate(this.#file, JSON.stringify(this.#stored));
  }

  #keyOf({ method, params }: ClientMessage): string {
    return `${method} ${params?.protocolVersion ?? ''} ${this.toolGroups}`;
  }
}
