import { PRESS_TOPIC, type Reaction } from '../../../shared/probe/screen.ts';
import type { Probe } from '../../runtimes/js/probe.ts';

/** The presses that a probe reports as they happen. They are the only evidence left by a handler that ends the run. */
export class PressReports implements Disposable {
  readonly seen: Reaction[] = [];
  readonly #add = (press: Reaction) => void this.seen.push(press);

  constructor(private readonly probe?: Probe) {
    probe?.reports.on(PRESS_TOPIC, this.#add);
  }

  [Symbol.dispose](): void {
    this.probe?.reports.off(PRESS_TOPIC, this.#add);
  }
}
