import type { Frames } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Vault } from '../../vault/vault.ts';
import type { App } from '../app.ts';
import { showsSecret, type Texts } from './secret-boxes.ts';

export interface AppReading extends Texts {
  /** Something else draws text too, such as a web view or a dialog of the system's. */
  isPartial: boolean;
  frames?: Frames;
}

/** The pixels follow React's commit by a frame or more. */
const DRAWING_MS = 100;

/** The texts on a screen, as the app's runtime knows them. */
export class AppTexts {
  #last?: { reading: AppReading; version?: number; epoch?: number; time: number };
  /** The last reading before the screens began to slide. The screen that leaves is in no later one. */
  #settled?: AppReading;

  constructor(
    private readonly app: App,
    private readonly vault: Vault,
  ) {}

  /** What the app said last in this run. A frozen app still shows that. */
  get last(): AppReading | undefined {
    return this.app.isLive && this.#last?.epoch === this.app.runtime?.epoch ? this.#last?.reading : undefined;
  }

  /** What the pixels may show now, oldest first. It is empty when the app does not answer within `patienceMs`. */
  async read(call: Call, patienceMs: number): Promise<AppReading[]> {
    const questions = this.app.can('screen');
    if (!questions) return [];
    const known = this.last && this.#last;
    // Scrolling moves a text with no new version, which only matters for a secret.
    const hasSecret = known?.reading.texts.some((text) => showsSecret(text, this.vault));
    using step = call.step(patienceMs);
    const answer = await questions
      .ask('readTexts', [hasSecret ? -1 : (known?.version ?? -1)], step)
      .catch(ignoring(isToolError));
    const epoch = this.app.runtime?.epoch;
    const screen = answer?.screen ?? (known?.epoch === epoch ? known?.reading : undefined);
    if (!answer || !screen) return [];
    const { version, isPartial, isSliding } = answer;
    const reading = { ...screen, texts: this.app.secretFields.mark(screen.texts), isPartial, isSliding };
    const lingering = known && performance.now() - known.time < DRAWING_MS ? known.reading : undefined;
    const earlier = isSliding ? this.#settled : lingering;
    if (!isSliding) this.#settled = reading;
    this.#last = { reading, version, epoch, time: performance.now() };
    return earlier ? [earlier, reading] : [reading];
  }
}
