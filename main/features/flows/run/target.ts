import type { z } from 'zod';
import type { ErrorCode } from '../../../../shared/error-codes.ts';
import type { Point } from '../../../../shared/geometry.ts';
import { hasAppId } from '../../../apps/app-id.ts';
import type { App } from '../../../apps/app.ts';
import { describeElement } from '../../../apps/screen/format.ts';
import { readNativeContent } from '../../../apps/screen/native-content.ts';
import { readScreen, type Element, type Screen } from '../../../apps/screen/screen.ts';
import { isPresent, isSeen, whyUnseen } from '../../../apps/screen/sight.ts';
import { textsOf } from '../../../apps/screen/words.ts';
import { waitUntil } from '../../../apps/wait-until.ts';
import { ToolError } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { nearest } from '../../../base/text.ts';
import type { Tool } from '../../../calls/tool.ts';
import { whyUntouchable } from '../../screen/locate.ts';
import type { ToolContext } from '../services.ts';
import type { FlowPoint } from '../format/fields.ts';
import { describeSelector, type Selector } from '../format/selector.ts';
import { findAll, type Test } from './match.ts';
import { isOtherApp, needInFront, notInFront } from './named-app.ts';

/** Maestro waits 7 s for what is optional, where it waits 17 s for the rest. */
const OPTIONAL_SHARE = 7 / 17;

/** These are for the device, whatever runs on it. */
const DEVICE_TOOLS = ['manage_device', 'network_mock', 'edit_mocks', 'network_condition'];

export interface Found {
  screen: Screen;
  element: Element;
}

/** The app that a flow drives: acting on it through tools, looking at it, and waiting for it. */
export class Target {
  isOptional = false;
  lastActionSeq: number;
  /** The screen at a failure, when later steps will change it. */
  keptScreen?: Screen;
  lastActionAt = performance.now();
  #app: App;
  /** The app that the flow named, or launched last. */
  #appId?: string;
  #hasBeenInFront: boolean;

  constructor(
    private readonly context: ToolContext,
    { app, appId }: { app: App; appId?: string },
    private readonly options: { waitMs: number; giveUpAt?(): number | undefined },
  ) {
    const { timeline } = context;
    [this.#app, this.#appId] = [app, appId];
    this.#hasBeenInFront = !appId || (app.isLive && hasAppId(app, appId));
    this.lastActionSeq = timeline.seq;
    timeline.update('call', context.callId, { app: app.id, epoch: app.runtime?.epoch });
  }

  /** The device stays the same for the whole flow run, but a launch may put another runtime on it. */
  get app(): App {
    const appId = this.#appId;
    const fits = (app: App) => app.runtime && app.isLive && !(appId && isOtherApp(app, appId));
    const { deviceId } = this.#app;
    if (deviceId && !fits(this.#app))
      this.#app = this.context.apps.list().find((app) => app.deviceId === deviceId && fits(app)) ?? this.#app;
    return this.#app;
  }

  /** The steps that follow are for what a launch or a link is bringing to the front. */
  turnTo(appId = this.#appId): void {
    this.#appId = appId;
    this.#hasBeenInFront = true;
  }

  /** Where the flow's app is not attached, `app` may be another, which only stands for their device. */
  async #needOwnApp(usesRuntime: boolean): Promise<void> {
    const [app, appId] = [this.app, this.#appId];
    if (!appId) return;
    if (usesRuntime && isOtherApp(app, appId)) throw notInFront(appId, `only ${app.label} is attached`);
    if (usesRuntime) return;
    await needInFront(app, appId, this.#hasBeenInFront, this.context.call);
    this.#hasBeenInFront = true;
  }

  get platform(): string | undefined {
    return this.app.device?.platform ?? this.app.runtime?.identity.platform;
  }

  /** Calls a tool on this app, and throws its failure unless its code is tolerated. A tool that threw gives no data. */
  async invoke<Schema extends z.ZodObject, Data>(
    tool: Tool<Schema, Data>,
    args: z.input<Schema>,
    tolerated: readonly ErrorCode[] = [],
  ): Promise<{ data: Data | undefined; text: string }> {
    const { timeline, invoke } = this.context;
    if ('device' in tool.input.shape && !DEVICE_TOOLS.includes(tool.name))
      await this.#needOwnApp(tool.group !== 'act' && tool.group !== 'see');
    const afterSeq = timeline.seq;
    const { data, text, error } = await invoke(
      tool,
      'device' in tool.input.shape ? { device: this.app.id, ...args } : args,
    );
    if (tool.effect !== 'read') [this.lastActionSeq, this.lastActionAt] = [afterSeq, performance.now()];
    if (!error || tolerated.includes(error.code)) return { data, text };
    throw new ToolError(error.code, error.message, { hint: error.hint ?? 'Read the screen below.' });
  }

  async look(): Promise<Screen> {
    await this.#needOwnApp(false);
    return readScreen(this.app, this.context.call);
  }

  /** Undefined when the screen cannot be read, for a reason that a tool would name. */
  tryLook(): Promise<Screen | undefined> {
    return this.look().catch(ignoring((error) => error instanceof ToolError));
  }

  async keepScreen(): Promise<void> {
    this.keptScreen ??= await this.tryLook();
  }

  /** How long is left to wait for something that may never come. It counts from the last action. */
  get optionalWaitMs(): number {
    return Math.max(0, this.options.waitMs * OPTIONAL_SHARE - (performance.now() - this.lastActionAt));
  }

  /** Checks now and whenever the app has changed, until `check` gives a value. Undefined when the time is up. */
  until<T>(
    check: () => T | Promise<T>,
    timeoutMs = this.isOptional ? this.optionalWaitMs : this.options.waitMs,
    mayGiveUp = true,
  ): Promise<T | undefined> {
    const { call, timeline } = this.context;
    const giveUpAt = mayGiveUp ? () => this.options.giveUpAt?.() : undefined;
    return waitUntil(check, { app: () => this.app, timeline, call, timeoutMs, giveUpAt });
  }

  /** The device's own pixels in one point, which is what Maestro's coordinates and sizes count. iOS and the web count points. */
  async #maestroScale(): Promise<number> {
    const { device } = this.app;
    return device?.platform === 'android' ? (await device.display(this.context.call)).pixelsPerPoint : 1;
  }

  async matches(selector: Selector, counts: Test = isSeen): Promise<{ screen: Screen; elements: Element[] }> {
    const screen = await this.look();
    const scale = await this.#maestroScale();
    const elements = findAll(screen, selector, scale, counts);
    const native = elements.length ? undefined : await readNativeContent(screen, this.context.call);
    const inside = native ? findAll(native, selector, scale, counts) : [];
    return native && inside.length ? { screen: native, elements: inside } : { screen, elements };
  }

  async find(selector: Selector, timeoutMs?: number, counts: Test = isSeen): Promise<Found | undefined> {
    return this.until(async () => {
      const {
        screen,
        elements: [element],
      } = await this.matches(selector, counts);
      return element && { screen, element };
    }, timeoutMs);
  }

  async need(selector: Selector, timeoutMs?: number, counts: Test = isSeen): Promise<Found> {
    return (await this.find(selector, timeoutMs, counts)) ?? Promise.reject(await this.notFound(selector, counts));
  }

  async isGone(selector: Selector, timeoutMs?: number): Promise<boolean> {
    return (
      (await this.until(async () => !(await this.matches(selector, isPresent)).elements.length, timeoutMs)) ?? false
    );
  }

  async notFound(selector: Selector, counts: Test = isSeen): Promise<ToolError> {
    const {
      screen,
      elements: [hidden],
    } = await this.matches(selector, () => true);
    const describe = (element: Element) => describeElement(element, this.context);
    if (hidden && !counts(hidden, screen))
      return new ToolError(
        'not_found',
        `${describe(hidden)} matches, but is ${isSeen(hidden) ? whyUntouchable(hidden) : whyUnseen(hidden)}.`,
        {
          hint:
            (hidden.blockedBy ?? hidden.hiddenBy)
              ? 'Add the step that uncovers it or makes the app show it.'
              : 'Add scrollUntilVisible before this step.',
        },
      );
    const namesOf = (element: Element) => (selector.id ? [element.testID ?? ''] : textsOf(element)).filter(Boolean);
    const visible = screen.elements.filter(isSeen);
    const wanted = selector.id ?? selector.text;
    const near = new Set(
      wanted
        ? nearest(wanted, visible.flatMap(namesOf)).flatMap(
            (name) => visible.find((element) => namesOf(element).includes(name)) ?? [],
          )
        : [],
    );
    return new ToolError(
      'not_found',
      `Nothing on screen matches ${describeSelector(selector)}.${near.size ? ` Nearest: ${[...near].map(describe).join(', ')}` : ''}`,
      {
        hint: 'Text and id are regular expressions that must match in whole: write "Order .*" for a part.',
      },
    );
  }

  /** A point of a flow in screenshot pixels, on the screen or within an element. */
  async toPixels({ x, y, isRelative }: FlowPoint, { space }: Screen, within?: Element): Promise<Point> {
    const box = within ? space.rectToPixels(within.frame) : { x: 0, y: 0, ...space.size };
    const scale = await this.#maestroScale();
    const offset = isRelative
      ? { x: Math.min(x * box.width, box.width - 1), y: Math.min(y * box.height, box.height - 1) }
      : space.toPixels({ x: x / scale, y: y / scale });
    return { x: Math.round(box.x + offset.x), y: Math.round(box.y + offset.y) };
  }
}
