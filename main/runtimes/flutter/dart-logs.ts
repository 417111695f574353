import { StringDecoder } from 'node:string_decoder';
import { LRUCache } from 'lru-cache';
import type { LogLevel } from '../../../shared/timeline/log.ts';
import { Call } from '../../base/call.ts';
import { plainText } from '../../terminals/plain-text.ts';
import type { NewLog } from '../../timeline/logs.ts';
import { readFlutterError } from './flutter-error.ts';
import type { DiagnosticsNode, Instance, VmEvent } from './protocol.ts';
import type { SourcePaths } from './source-paths.ts';
import { Values } from './values.ts';
import type { VmService } from './vm-service.ts';

const MAX_MESSAGE_CHARS = 100_000;
const READ_TIMEOUT_MS = 5000;
const MAX_DETAILS = 5000;
const MAX_RAW_EVENTS = 100;

/** What the timeline does not keep about a log entry. */
export interface LogDetail {
  stream: string;
  summary?: string;
  widget?: string;
}

type DartLog = NewLog & LogDetail;

export interface LogSink {
  log(log: NewLog): string;
  paths(): SourcePaths;
  /** Runs `work` after everything that was given before it. */
  inOrder(work: () => void | Promise<void>): void;
}

/** The levels of package:logging; `log()` without one gives 0. */
function levelOf(level = 0): LogLevel {
  if (level >= 1000) return 'error';
  if (level >= 900) return 'warn';
  if (level >= 700) return 'info';
  return level > 0 ? 'debug' : 'log';
}

/** Turns a VM's events into log entries: whole, in order, and each once. */
export class DartLogs {
  readonly details = new LRUCache<string, LogDetail>({ max: MAX_DETAILS });
  /** The events behind the newest errors. */
  readonly rawEvents = new LRUCache<string, VmEvent>({ max: MAX_RAW_EVENTS });
  readonly #unfinished = new Map<string, { decoder: StringDecoder; text: string; event: VmEvent }>();
  /** For each stream, the time of its newest event and how many events had that time. */
  readonly #newest = new Map<string, { time: number; count: number }>();
  #alreadySeen = new Map<string, { time: number; count: number }>();

  constructor(private readonly sink: LogSink) {}

  /** DDS replays its history to each new client, so a second connection to the same VM sees it again. */
  expectReplay(isSameVm: boolean): void {
    if (!isSameVm) this.#newest.clear();
    this.#alreadySeen = structuredClone(this.#newest);
  }

  onEvent(stream: string, event: VmEvent, service: VmService): void {
    // The service's own isolate prints the address with its token.
    if (event.isolate?.isSystemIsolate || this.#isReplay(stream, event.timestamp)) return;
    if (event.kind === 'WriteEvent') this.#onBytes(stream, event);
    else if (event.logRecord || event.kind === 'PauseException') {
      // The VM keeps objects only briefly, so they are read at once and written in turn.
      const reading = this.#read(event, service);
      this.sink.inOrder(async () => {
        const { text, level } = await reading;
        this.#write({ stream, level, ...this.sink.paths().splitStack(plainText(text)) }, event);
      });
    } else if (event.extensionKind === 'Flutter.Error')
      this.sink.inOrder(() =>
        this.#write(
          { stream, level: 'error', ...readFlutterError(event.extensionData as DiagnosticsNode, this.sink.paths()) },
          event,
        ),
      );
  }

  /** Writes the lines that have no end yet. */
  flush(): void {
    for (const [stream, pending] of this.#unfinished) {
      this.writeText(stream, pending.text, pending.event);
      pending.text = '';
    }
  }

  writeText(stream: string, raw: string, event?: VmEvent): void {
    const text = plainText(raw).replace(/^\n+/, '');
    const level = stream === 'Stdout' ? 'log' : 'error';
    if (!text.trim()) return;
    this.sink.inOrder(() => {
      const split = this.sink.paths().splitStack(text);
      this.#write(
        { stream, level, ...(level === 'error' && split.message ? split : { message: text.trimEnd() }) },
        event,
      );
    });
  }

  #isReplay(stream: string, time?: number): boolean {
    if (time === undefined) return false;
    const seen = this.#alreadySeen.get(stream);
    if (seen && (time < seen.time || (time === seen.time && seen.count-- > 0))) return true;
    this.#alreadySeen.delete(stream);
    const newest = this.#newest.get(stream);
    if (newest?.time === time) newest.count++;
    else if (!newest || time > newest.time) this.#newest.set(stream, { time, count: 1 });
    return false;
  }

  #onBytes(stream: string, event: VmEvent): void {
    const pending = this.#unfinished.get(stream) ?? { decoder: new StringDecoder(), text: '', event };
    const text = pending.text + pending.decoder.write(Buffer.from(event.bytes ?? '', 'base64'));
    const end = text.length > MAX_MESSAGE_CHARS ? text.length : text.lastIndexOf('\n') + 1;
    this.#unfinished.set(stream, { ...pending, event, text: text.slice(end) });
    this.writeText(stream, text.slice(0, end), event);
  }

  async #read(
    { logRecord = {}, exception, isolate }: VmEvent,
    service: VmService,
  ): Promise<{ text: string; level: LogLevel }> {
    using call = new Call(READ_TIMEOUT_MS);
    const values = new Values(service, isolate?.id, MAX_MESSAGE_CHARS, call);
    const read = async (value?: Instance) => (value && value.kind !== 'Null' ? values.text(value) : '');
    if (exception) return { level: 'error', text: `Paused on an exception: ${await read(exception)}` };
    const [name, message, error, trace] = await Promise.all(
      [logRecord.loggerName, logRecord.message, logRecord.error, logRecord.stackTrace].map(read),
    );
    const text = [`${name ? `[${name}] ` : ''}${message}`, error, trace].filter(Boolean).join('\n');
    return { text, level: error && !logRecord.level ? 'error' : levelOf(logRecord.level) };
  }

  #write({ stream, summary, widget, ...log }: DartLog, event?: VmEvent): void {
    const id = this.sink.log({ ...log, time: event?.timestamp });
    this.details.set(id, { stream, summary, widget });
    if (event && log.level === 'error') this.rawEvents.set(id, event);
  }
}
