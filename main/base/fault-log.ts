import path from 'node:path';
import { z } from 'zod';
import { messageOf } from './errors.ts';
import { onFault } from './faults.ts';
import { isNewerThan, readOwnJson, setAside, writePrivate } from './home.ts';
import { VERSION } from './package.ts';

const FORMAT_VERSION = 1;
const MAX_FAULTS = 50;
const MAX_MESSAGE_CHARS = 500;
const MAX_FRAMES = 8;
const SAVE_DELAY_MS = 200;

const fault = z.object({
  message: z.string(),
  frames: z.array(z.string()),
  count: z.number(),
  lastAt: z.number(),
  /** The version of Appglass that met it. */
  metBy: z.string(),
});
export type Fault = z.output<typeof fault>;

export const faultsFile = (home: string): string => path.join(home, 'logs', 'faults.json');

/** Oldest first. A damaged file counts as empty. */
export function readFaults(home: string): Fault[] {
  return z.array(fault).safeParse(readOwnJson<{ faults: unknown }>(faultsFile(home))?.faults).data ?? [];
}

/** Keeps the errors that nobody expected, across restarts. One that repeats from the same place is counted. */
export class FaultLog implements Disposable {
  readonly #listening = onFault((error) => this.#add(error));
  #unsaved: Fault[] = [];
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly home: string,
    private readonly redact: (text: string) => string,
  ) {}

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#unsaved.length) return;
    try {
      if (isNewerThan(FORMAT_VERSION, readOwnJson(faultsFile(this.home)))) setAside(faultsFile(this.home));
      const faults = this.#unsaved.reduce(withFault, readFaults(this.home));
      writePrivate(faultsFile(this.home), JSON.stringify({ version: FORMAT_VERSION, faults }));
      this.#unsaved = [];
    } catch (error) {
      console.error(`Appglass could not write ${faultsFile(this.home)}: ${messageOf(error)}`);
    }
  }

  [Symbol.dispose](): void {
    this.#listening[Symbol.dispose]();
    this.save();
  }

  #add(error: unknown): void {
    const text = error instanceof Error ? `${error.name}: ${error.message}` : messageOf(error);
    const frames = error instanceof Error ? (error.stack?.match(/(?<=^ +at ).*/gm) ?? []) : [];
    this.#unsaved = withFault(this.#unsaved, {
      message: this.redact(text).slice(0, MAX_MESSAGE_CHARS),
      frames: frames.slice(0, MAX_FRAMES).map(this.redact),
      count: 1,
      lastAt: Date.now(),
      metBy: VERSION,
    });
    this.#timer ??= setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
  }
}

function withFault(faults: Fault[], added: Fault): Fault[] {
  const same = faults.find(({ message, frames }) => message === added.message && frames[0] === added.frames[0]);
  const others = faults.filter((other) => other !== same);
  return [...others, { ...added, count: added.count + (same?.count ?? 0) }].slice(-MAX_FAULTS);
}
