import type { Protocol } from 'devtools-protocol';
import { CONSOLE_TOPIC, type ConsoleLine, type Shown } from '../../../shared/probe/console.ts';
import { PROBE_URL } from '../../../shared/probe/wire.ts';
import { Call } from '../../base/call.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { parseJson } from '../../base/parse-json.ts';
import type { NewLog } from '../../timeline/logs.ts';
import type { CdpEvent } from './cdp.ts';
import { describe, isObject, splitFrames, toLog } from './console-format.ts';
import { liveMethod } from './interrupts.ts';
import type { Session } from './session.ts';
import { fromCallFrames } from './stacks.ts';

type ConsoleEvent = Pick<Protocol.Runtime.ConsoleAPICalledEvent, 'type' | 'args' | 'timestamp' | 'stackTrace'>;
/** A line that the probe reported is ready. One from the debugger may have objects that are still to be read. */
type Arrival = { log: NewLog } | { event: ConsoleEvent };

export interface ConsoleSink {
  epoch(): number;
  write(log: NewLog): void;
}

const SILENT_TYPES = new Set(['endGroup', 'clear']);
const UNSUPPORTED_CLIENT_NOTICE = 'You are using an unsupported debugging client';
const READ_TIMEOUT_MS = 10_000;
const MAX_HELD_BACK = 10_000;
const LATE_NOTE = '(as it was on attaching)';

const passedTheProbe = ({ stackTrace }: ConsoleEvent) => stackTrace?.callFrames[0]?.url === PROBE_URL;

/**
 * Turns the app's console into log entries, in order and once each. The probe reports the calls that it sees. The
 * debugger's events fill in the rest: the history from before we attached, and what native code logs.
 */
export class ConsoleCapture {
  #session?: Session;
  readonly #queue: (Arrival & { epoch: number })[] = [];
  #draining?: Promise<void>;
  /** What arrives while it is not yet known which run it belongs to. */
  #heldBack?: { events: ConsoleEvent[]; lines: ConsoleLine[] };
  /** Until this time by the app's clock, the probe's reports did not reach this session. */
  #unheardUntil = 0;
  /** The newest timestamp seen in this run, and how many events carried it. */
  #newest = { timestamp: 0, count: 0 };
  #replayed?: { timestamp: number; count: number };
  /** Whether the debugger keeps logged objects alive on our behalf. */
  #holdsObjects = false;

  constructor(private readonly sink: ConsoleSink) {}

  follow(session: Session): void {
    this.#session = session;
    this.#heldBack = { events: [], lines: [] };
    session.cdp.on('event', (...sent) => {
      const event = this.#session === session ? toEvent(...sent) : undefined;
      if (event) this.#receiveEvent(event);
    });
    session.on('report', ({ topic, data }) => topic === CONSOLE_TOPIC && this.#receiveLine(data));
    // While DevTools is open it holds the same objects, and releasing ours would only interrupt the app.
    session.on('checked', ({ hasDevTools }) => hasDevTools || this.#releaseObjects(session));
  }

  /** Starts writing, now that the run is known. `unheardUntil` is 0 for a run that began in this session. */
  begin(isNewRun: boolean, unheardUntil: number): void {
    const { events = [], lines = [] } = this.#heldBack ?? {};
    this.#heldBack = undefined;
    this.#unheardUntil = unheardUntil;
    if (isNewRun) this.#newest = { timestamp: 0, count: 0 };
    // `Runtime.enable` sends the run's history again.
    this.#replayed = { ...this.#newest };
    for (const event of events) this.#receiveEvent(event);
    for (const line of lines) if (line.time >= unheardUntil) this.#receiveLine(line);
  }

  /** Resolves when what has arrived so far is written. */
  async flush(): Promise<void> {
    await this.#draining;
  }

  #receiveLine(line: ConsoleLine): void {
    if (!this.#heldBack) this.#enqueue({ log: toLog(line) });
    else if (this.#heldBack.lines.push(line) > MAX_HELD_BACK) this.#heldBack.lines.shift();
  }

  #receiveEvent(event: ConsoleEvent): void {
    if (this.#heldBack) return void this.#heldBack.events.push(event);
    this.#holdsObjects ||= event.args.some(isObject);
    const { type, args, timestamp } = event;
    if (SILENT_TYPES.has(type) || String(args[0]?.value).includes(UNSUPPORTED_CLIENT_NOTICE) || this.#wasSeen(event))
      return;
    this.#newest = { timestamp, count: timestamp === this.#newest.timestamp ? this.#newest.count + 1 : 1 };
    if (!passedTheProbe(event) || timestamp < this.#unheardUntil) this.#enqueue({ event });
    else if (this.#session?.probe?.greeting?.engine === 'other') this.#startDraining();
  }

  #wasSeen({ timestamp }: ConsoleEvent): boolean {
    const replayed = this.#replayed;
    if (replayed && (timestamp < replayed.timestamp || (timestamp === replayed.timestamp && replayed.count-- > 0)))
      return true;
    this.#replayed = undefined;
    return false;
  }

  #enqueue(arrival: Arrival): void {
    this.#queue.push({ ...arrival, epoch: this.sink.epoch() });
    this.#startDraining();
  }

  #startDraining(): void {
    this.#draining ??= this.#drain();
  }

  async #drain(): Promise<void> {
    // What arrives in one go, as a history does, shares one reading.
    await Promise.resolve();
    const session = this.#session;
    for (let batch = this.#queue.splice(0); batch.length; batch = this.#queue.splice(0)) {
      const objects = batch.flatMap((arrival) => ('event' in arrival ? arrival.event.args.filter(isObject) : []));
      const read = objects.length && session ? await readObjects(objects, session) : undefined;
      for (const { epoch, ...arrival } of batch)
        this.sink.write({ ...('log' in arrival ? arrival.log : this.#eventToLog(arrival.event, read)), epoch });
    }
    this.#draining = undefined;
    // V8 can be asked at any time, and a page's console always gets the objects themselves.
    if (session?.probe?.greeting?.engine === 'other') this.#releaseObjects(session);
  }

  #eventToLog(event: ConsoleEvent, read?: Map<Protocol.Runtime.RemoteObject, Shown | undefined>): NewLog {
    const { type, timestamp: time, stackTrace } = event;
    const args = event.args.map((arg) => read?.get(arg) ?? describe(arg));
    // An error seldom changes after it is logged. Any other object may have.
    const isLate = time < this.#unheardUntil && event.args.some((arg) => read?.get(arg) && arg.subtype !== 'error');
    const log = toLog(
      { type, time, args: passedTheProbe(event) ? args.map(splitFrames) : args },
      fromCallFrames(stackTrace?.callFrames),
    );
    return isLate ? { ...log, message: `${log.message} ${LATE_NOTE}` } : log;
  }

  #releaseObjects(session: Session): void {
    if (!this.#holdsObjects || this.#draining) return;
    this.#holdsObjects = false;
    // Hermes and V8 name the group differently.
    const release = (objectGroup: string) => session.cdp.send('Runtime.releaseObjectGroup', { objectGroup });
    session.interrupt(() => Promise.all(['ConsoleObjectGroup', 'console'].map(release))).catch(ignoring(isTransient));
  }
}

function toEvent(...[method, params]: CdpEvent): ConsoleEvent | undefined {
  if (method === 'Runtime.consoleAPICalled') return params;
  if (method !== 'Runtime.exceptionThrown') return undefined;
  const { timestamp, exceptionDetails } = params;
  const { exception, text, stackTrace } = exceptionDetails;
  const args: ConsoleEvent['args'] = [
    { type: 'string', value: 'Uncaught' },
    exception ?? { type: 'string', value: text },
  ];
  return { type: 'error', timestamp, stackTrace, args };
}

async function readObjects(
  objects: Protocol.Runtime.RemoteObject[],
  session: Session,
): Promise<Map<Protocol.Runtime.RemoteObject, Shown | undefined> | undefined> {
  using call = new Call(READ_TIMEOUT_MS);
  const request = {
    objectId: objects[0]?.objectId,
    functionDeclaration: liveMethod('show'),
    arguments: objects.map(({ objectId }) => ({ objectId })),
    returnByValue: true,
    silent: true,
  };
  // When the context is gone or busy, the event's own description is what is left.
  const answer = await call
    .race(session.interrupt(() => session.cdp.send('Runtime.callFunctionOn', request)))
    .catch(ignoring(isTransient));
  // A frame without the probe answers with an exception.
  const shown = parseJson(String(answer?.result.value));
  return Array.isArray(shown) ? new Map(objects.map((object, index) => [object, shown[index] as Shown])) : undefined;
}
