import { intersect } from '../../../shared/geometry.ts';
import type { ShownText } from '../../../shared/probe/screen.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import { cover } from '../../imaging/cover.ts';
import { diffThumbnails, toThumbnail, type Thumbnail } from '../../imaging/diff.ts';
import type { Ocr } from '../../imaging/ocr.ts';
import type { Capture, SafeCapture } from '../../imaging/picture.ts';
import type { Vault } from '../../vault/vault.ts';
import type { App } from '../app.ts';
import { checkIfDue } from '../screen/geometry-check.ts';
import type { Screen } from '../screen/screen.ts';
import { Space } from '../screen/space.ts';
import { AppTexts, type AppReading } from './app-texts.ts';
import { hasMoved, secretBoxes, showsSecret, type Texts } from './secret-boxes.ts';
import { SystemTexts } from './system-texts.ts';

export interface Taking {
  /** The screen has just been read, or is being read. */
  wasRead?: boolean | Promise<boolean>;
  /** How long a busy app has to say what it shows, before the system is asked. */
  patienceMs?: number;
}

export interface Taken extends SafeCapture {
  /** The pixels as they were. They can be compared, and nothing can make a picture of them. */
  original: Capture;
}

interface Shot {
  capture: Capture;
  /** What the app said around the capture. */
  fromApp: AppReading[];
  /** The app described all that is on the screen. */
  isDescribed: boolean;
}

const PATIENCE_MS = 500;
/** A blinking caret changes less of a screen than this, and a word more. */
const CARET_SHARE = 0.0002;

const isAlike = async (a: Thumbnail, b: Thumbnail) => (await diffThumbnails(a, b)).share < CARET_SHARE;
const isInView = ({ frame, clip }: ShownText) => clip && intersect(frame, clip);
const uncovered = (capture: Capture): Taken => ({ ...capture, covers: 0, original: capture });

/**
 * The one source of an app's pictures. It reads the screen's texts before and after each capture, and paints over
 * those that hold a secret. While there is no sign of any secret, it only captures.
 */
export class Pictures {
  readonly #app: AppTexts;
  readonly #system: SystemTexts;
  /** What the system said of these pixels, which holds for as long as they stay the same. */
  #still?: { thumbnail: Thumbnail; readings: Texts[] };
  #knowsSecrets = false;

  constructor(
    private readonly app: App,
    private readonly vault: Vault,
    ocr: Ocr,
  ) {
    this.#app = new AppTexts(app, vault);
    this.#system = new SystemTexts(app, ocr);
  }

  /** Learns from a screen that a tool has read. */
  note(snapshot: ScreenSnapshot, source: Screen['source']): void {
    if (source === 'accessibility') this.#system.note(snapshot);
    // The vault learns a credential that it finds in a text.
    if (!this.#isWary) for (const element of snapshot.elements) showsSecret(element, this.vault);
  }

  async take(call: Call, taking: Taking = {}): Promise<Taken> {
    if (!this.#isWary) {
      const capture = await (await this.app.needDevice(call)).screenshot(call, taking.wasRead);
      await taking.wasRead;
      if (!this.#isWary) return uncovered(capture);
    }
    let shot = await this.#shoot(call, taking);
    if (await this.#checkFrames(shot, call)) shot = await this.#shoot(call, taking);
    return this.#isSure(shot) ? this.#paint(shot, [], call) : this.#askSystem(shot, call, taking);
  }

  /** Captures in quick succession. The system's tree is too slow to read between them. */
  async burst(count: number, call: Call): Promise<Taken[]> {
    const before = this.#system.fresh;
    const shots: Shot[] = [];
    while (shots.length < count) shots.push(await this.#shoot(call, { wasRead: true }));
    if (!this.#isWary) return shots.map(({ capture }) => uncovered(capture));
    const after = shots.every((shot) => this.#isSure(shot)) ? undefined : await this.#system.readTree(call);
    const fromSystem = async ({ capture }: Shot) =>
      after ? [before ?? after, after] : [await this.#system.readPixels(capture, call)];
    return Promise.all(
      shots.map(async (shot) => this.#paint(shot, this.#isSure(shot) ? [] : await fromSystem(shot), call)),
    );
  }

  /** A secret that the developer had the vault forget leaves its list, and stays masked. */
  get #isWary(): boolean {
    this.#knowsSecrets ||= this.vault.list().length > 0;
    return this.vault.enabled && (this.#knowsSecrets || this.app.secretFields.mayBeOnScreen);
  }

  async #shoot(call: Call, { wasRead, patienceMs = PATIENCE_MS }: Taking): Promise<Shot> {
    const device = await this.app.needDevice(call);
    const before = this.#isWary ? await this.#app.read(call, patienceMs) : [];
    const capture = await device.screenshot(call, wasRead);
    const after = before.length ? (await this.#app.read(call, patienceMs)).slice(-1) : [];
    const { last } = this.#app;
    const fromApp = before.length ? [...before, ...after] : last ? [last] : [];
    return { capture, fromApp, isDescribed: after.length > 0 && !fromApp.some(({ isPartial }) => isPartial) };
  }

  /** Whether the app's word is enough: it described everything, and each secret is known to be where it says. */
  #isSure({ fromApp, isDescribed }: Shot): boolean {
    const { geometry, runtime } = this.app;
    const { frames, texts = [] } = fromApp.at(-1) ?? {};
    const secrets = texts.filter((text) => isInView(text) && showsSecret(text, this.vault));
    const view = { frames, elements: geometry.refine(secrets, runtime?.epoch ?? 0) };
    const isUnconfirmed = geometry.obstacleOn(view) !== undefined;
    return isDescribed && !view.elements.some(({ approximate }) => approximate === true || isUnconfirmed);
  }

  /** A cover that goes by wrong frames misses its secret. True when they have just been checked. */
  async #checkFrames({ fromApp, isDescribed }: Shot, call: Call): Promise<boolean> {
    const { frames } = fromApp.at(-1) ?? {};
    if (!isDescribed || !frames || !secretBoxes(fromApp, this.vault).length) return false;
    return checkIfDue(this.app, frames, call);
  }

  async #askSystem(first: Shot, call: Call, taking: Taking): Promise<Taken> {
    let shot = first;
    let before = this.#system.fresh;
    let thumbnail = await toThumbnail(shot.capture);
    const still = this.#still;
    if (still && (await isAlike(still.thumbnail, thumbnail))) return this.#paint(shot, still.readings, call);
    let after = await this.#system.readTree(call);
    if (after && !before) {
      // The tree may have come too late for the first capture. A second one shows whether it did.
      const earlier = thumbnail;
      before = after;
      shot = await this.#shoot(call, taking);
      thumbnail = await toThumbnail(shot.capture);
      if (!(await isAlike(earlier, thumbnail))) after = await this.#system.readTree(call);
    }
    const readings = before && after ? [before, after] : [await this.#system.readPixels(shot.capture, call)];
    this.#still = before && after && hasMoved(before, after) ? undefined : { thumbnail, readings };
    return this.#paint(shot, readings, call);
  }

  async #paint({ capture, fromApp }: Shot, fromSystem: Texts[], call: Call): Promise<Taken> {
    const boxes = [fromApp, fromSystem].flatMap((readings) => secretBoxes(readings, this.vault));
    if (!boxes.length) return uncovered(capture);
    const space = await Space.of(this.app, call, (fromSystem.at(-1) ?? fromApp.at(-1))?.size);
    return { ...(await cover(capture, boxes, space.sizeInPoints)), original: capture };
  }
}
