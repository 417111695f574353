import path from 'node:path';
import { finished } from 'node:stream/promises';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';
import type { Entry } from '../../../shared/timeline/entry.ts';
import type { Config } from '../../base/config.ts';
import { recordFault } from '../../base/faults.ts';
import { VERSION } from '../../base/package.ts';
import { quote } from '../../base/text.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Vault } from '../../vault/vault.ts';

function lineFor(entry: Entry): string | undefined {
  if (entry.kind === 'connection') return `${entry.app} ${entry.state} ${entry.reason ?? ''}`;
  if (entry.kind !== 'call' || entry.durationMs === undefined || entry.errorCode === 'unknown_tool') return undefined;
  return `${entry.id} ${entry.tool} ${entry.errorCode ?? 'ok'} ${entry.durationMs} ms${entry.errorCode === 'internal' ? ` ${quote(entry.result ?? '')}` : ''}`;
}

/** The engine's own log: calls and connections, with no arguments, results or app data. */
export class LogFile implements AsyncDisposable {
  #stream?: RotatingFileStream;

  constructor(
    private readonly config: Config,
    private readonly timeline: Timeline,
    private readonly vault: Vault,
  ) {}

  start(): void {
    this.#stream = createStream('appglass.log', {
      path: path.join(this.config.home, 'logs'),
      size: '1M',
      rotate: 3,
      mode: 0o600,
    });
    // A log that cannot be written must not stop the engine.
    this.#stream.on('error', (error) => (this.#stream = recordFault(error)));
    this.timeline.on('entry', (entry) => this.write(lineFor(entry)));
    this.write(`Appglass ${VERSION} started on Node ${process.versions.node}, ${process.platform}`);
  }

  write(line: string | undefined): void {
    if (line) this.#stream?.write(`${new Date().toISOString()} ${this.vault.redact(line)}\n`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const stream = this.#stream;
    this.#stream = undefined;
    if (stream) await finished(stream.end()).catch(recordFault);
  }
}
