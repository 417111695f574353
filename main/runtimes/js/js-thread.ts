import { EventEmitter } from 'node:events';
import { PROBE_GLOBAL } from '../../../shared/probe/wire.ts';
import { ToolError } from '../../base/errors.ts';
import type { Cdp } from './cdp.ts';

const BUSY_AFTER_MS = 3000;
/**
 * Hermes V1 keeps about half a megabyte of compiler data for each evaluation, and does not count that towards its next
 * collection. It does count a buffer, so one stands in for that data. It lives until the next evaluation, so that it
 * moves to the old generation whenever the data does.
 */
const HASTEN_COLLECTION = `(this.${PROBE_GLOBAL}||{}).ballast=new ArrayBuffer(1048576);`;

/** Hermes refuses NUL and any character above U+FFFF unless it is escaped, and ES5 refuses the two separators. */
export const escapeForHermes = (code: string): string =>
  // oxlint-disable-next-line no-control-regex
  code.replace(/\\?[\0\ud800-\udfff]|[\u2028\u2029]|\\\\/g, (found) =>
    found === '\\\\'
      ? found
      : `\\u${found
          .charCodeAt(found.length - 1)
          .toString(16)
          .padStart(4, '0')}`,
  );

const lost = () =>
  new ToolError('app_gone', 'The connection to the app was replaced during the call, and its answer was lost.', {
    hint: 'Check whether the call took effect before you repeat it.',
  });

/** The app's JS thread, by way of `Runtime.evaluate`: the only command that waits its turn and interrupts nothing. */
export class JsThread extends EventEmitter<{ changed: []; lost: []; stopped: []; resumed: [] }> {
  /** Whether evaluations are waiting for it, as they do while it is paused in a debugger. */
  isBusy = false;
  /** Whether it is paused in a debugger. That is known only while our Debugger domain is on. */
  isStopped = false;
  /** Assumed until the probe has named the engine. */
  keepsCompilerData = true;
  /** Oldest first. Each fails its evaluation. */
  #waiting: ((error: Error) => void)[] = [];
  #busyTimer?: NodeJS.Timeout;

  constructor(readonly cdp: Cdp) {
    super();
    this.setMaxListeners(0);
    cdp.on('event', (...[method]) => {
      if (method !== 'Debugger.paused' && method !== 'Debugger.resumed') return;
      this.isStopped = method === 'Debugger.paused';
      this.emit(this.isStopped ? 'stopped' : 'resumed');
    });
  }

  /** The outcome of `work`, which needs the thread. Undefined as soon as the thread is paused. */
  async unlessStopped<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.isStopped) return undefined;
    let onStopped = () => {};
    const stopped = new Promise<undefined>((resolve) => this.once('stopped', (onStopped = () => resolve(undefined))));
    try {
      return await Promise.race([work(), stopped]);
    } finally {
      this.off('stopped', onStopped);
    }
  }

  /** Evaluates ES5. Hermes rounds bare numbers and cannot return cycles, so a result is a string. */
  evaluate(code: string): Promise<string> {
    const expression = (this.keepsCompilerData ? HASTEN_COLLECTION : '') + escapeForHermes(code);
    return new Promise((resolve, reject) => {
      if (this.#waiting.push(reject) === 1) this.#restartClock();
      this.cdp
        .send('Runtime.evaluate', { expression, returnByValue: true, silent: true })
        .then(({ result, exceptionDetails }) => {
          this.#answered(reject);
          if (!exceptionDetails) return resolve(String(result.value));
          throw new ToolError('probe_failed', exceptionDetails.exception?.description ?? exceptionDetails.text, {
            hint: 'Try again, or reload_app if it keeps failing.',
          });
        })
        .catch((error: Error) => {
          this.#keepWaiting(this.#waiting.filter((other) => other !== reject));
          reject(error);
        });
    });
  }

  /** A context that has ended answers nothing more. */
  abandon(reason: ToolError): void {
    for (const fail of this.#waiting) fail(reason);
    this.#keepWaiting([]);
    this.isStopped = false;
    this.emit('resumed');
  }

  /** Answers come in order, so one that was passed over went to a session or a context that is gone. */
  #answered(evaluation: (error: Error) => void): void {
    const position = this.#waiting.indexOf(evaluation);
    for (const fail of this.#waiting.slice(0, Math.max(position, 0))) fail(lost());
    this.#keepWaiting(this.#waiting.slice(position + 1));
    if (position > 0) this.emit('lost');
  }

  #keepWaiting(waiting: ((error: Error) => void)[]): void {
    this.#waiting = waiting;
    this.#restartClock();
    this.#setBusy(false);
  }

  #restartClock(): void {
    clearTimeout(this.#busyTimer);
    if (this.#waiting.length) this.#busyTimer = setTimeout(() => this.#setBusy(true), BUSY_AFTER_MS).unref();
  }

  #setBusy(isBusy: boolean): void {
    if (isBusy === this.isBusy) return;
    this.isBusy = isBusy;
    this.emit('changed');
  }
}
