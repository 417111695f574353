import { EventEmitter } from 'node:events';
import type { App } from '../../apps/app.ts';
import { ToolError } from '../../base/errors.ts';
import { recordFault } from '../../base/faults.ts';

/** Stands for a sweep's block on writes where a rule's id would stand. */
export const SWEEP = 'the sweep';

/** Requests have reached the network, or may have, that were to be stopped or changed. */
export interface Miss {
  app: App;
  /** The ids of the rules, a condition's mode, or `SWEEP`. */
  by: string[];
  /** What happened, as a sentence without its full stop. */
  text: string;
}

export interface MissWatch extends Disposable {
  /** Waits for the checks that are under way. */
  first(): Promise<Miss | undefined>;
}

export const nameGuards = (names: string[]): string =>
  names.map((name) => (name === 'offline' || name === 'slow' ? `${name} mode` : name)).join(', ');

export const mockMissed = ({ by, text }: Miss): ToolError =>
  new ToolError('mock_missed', `${nameGuards(by)} did not hold. ${text}.`, {
    hint: 'Check what reached the server. Mocks cover fetch and XHR in an attached app, and no native request.',
  });

/** Tells flows and sweeps when their mocks did not hold. */
export class Misses extends EventEmitter<{ missed: [miss: Miss] }> {
  readonly #doubts = new Set<Promise<unknown>>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  /** Takes a check that is under way, and that gives a miss if it finds one. */
  follow(check: Promise<Miss | undefined>): void {
    const doubt = check
      .then((miss) => miss && this.emit('missed', miss))
      .catch(recordFault)
      .finally(() => this.#doubts.delete(doubt));
    this.#doubts.add(doubt);
  }

  /** Collects the misses on an app's device from now on. */
  watch(appOf: () => App, counts: (by: string) => boolean): MissWatch {
    let first: Miss | undefined;
    const onMiss = (miss: Miss) => {
      const app = appOf();
      const isHere = miss.app === app || (app.deviceId !== undefined && miss.app.deviceId === app.deviceId);
      if (isHere && miss.by.some(counts)) first ??= miss;
    };
    this.on('missed', onMiss);
    return {
      first: () => Promise.all(this.#doubts).then(() => first),
      [Symbol.dispose]: () => void this.off('missed', onMiss),
    };
  }
}
