import { NOTICE_BINDING, NOTICE_GLOBAL } from '../../../shared/notice.ts';
import type { JsContext } from './js-context.ts';

const NAMED_IN_NOTICE = 6;

/** What the app has used and the phone lacks, which debuggers are told as the app's notice. */
export class Missing {
  readonly #names = new Set<string>();

  constructor(private readonly js: JsContext) {
    this.#announce();
  }

  note(name: string): void {
    if (this.#names.has(name)) return;
    this.#names.add(name);
    this.js.log('I', 'VirtualPhone', `lacks ${name}`);
    this.#announce();
  }

  /** A call that was accepted. Its arguments are left out: they may be secrets, which the phone cannot tell. */
  record(call: string, lack: string): void {
    this.note(lack);
    this.js.log('D', 'VirtualPhone', `${call} ran no native code`);
  }

  /** The newest are named, since they are what the last action ran into. */
  #announce(): void {
    const names = [...this.#names];
    const more =
      names.length > NAMED_IN_NOTICE ? ` and ${names.length - NAMED_IN_NOTICE} more (logcat tag VirtualPhone)` : '';
    const notice = names.length
      ? `virtual phone; lacks native ${names.slice(-NAMED_IN_NOTICE).join(', ')}${more}`
      : 'virtual phone';
    Object.defineProperty(this.js.global, NOTICE_GLOBAL, { value: notice, configurable: true });
    (this.js.global[NOTICE_BINDING] as ((text: string) => void) | undefined)?.(notice);
  }
}
