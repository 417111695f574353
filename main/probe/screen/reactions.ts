import type { Reaction } from '../../../shared/probe/screen.ts';
import { uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { Listeners } from '../listeners.ts';
import { RawEvents, type RawEvent } from './raw-events.ts';
import { tagOf } from './renderers.ts';

type PressHandler = (event: RawEvent) => void;
type PressConfig = Partial<Record<'onPress' | 'onLongPress', PressHandler | null>>;

interface Pressability {
  _config: PressConfig;
  _responderID: unknown;
  _performTransitionSideEffects: (this: Pressability, ...args: unknown[]) => void;
}

interface AnimatedApi {
  startAnimatingNode: (
    id: number,
    tag: number,
    config: { iterations?: number },
    done: (result: unknown) => void,
  ) => void;
}

const RAW_REACTIONS: Partial<Record<string, Reaction['event']>> = {
  topTouchEnd: 'touch',
  topTouchCancel: 'touch',
  topChange: 'change',
  topFocus: 'focus',
  topScroll: 'scroll',
  topRefresh: 'refresh',
  topSubmitEditing: 'key',
  topKeyPress: 'key',
};
const GESTURE_ENDED = 5;
const MAX_TRANSITION_MS = 1000;
const MAX_ANIMATION_MS = 700;
const MAX_REMEMBERED_INPUTS = 200;

/** Watches what React Native delivers to the app, and which press handlers it runs. */
export class Reactions {
  readonly events = new Listeners<{ event: Reaction['event']; key: string }>();
  readonly raw: RawEvents;
  readonly fingersDown = new Listeners();
  readonly typed = new Map<string, string>();
  private readonly transitions = new Map<string, () => void>();
  private transitionBeganAt = 0;
  watchesPresses = false;
  /** Until then, a touch is only a trial, and runs no press handler. */
  heldUntil = 0;
  private watchesAnimations = false;
  private readonly animatingUntil = new Map<number, number>();
  /** The tag of the value that each native animation moves. */
  private readonly driven = new Map<number, unknown>();

  constructor(private readonly context: ProbeContext) {
    this.raw = new RawEvents(context);
    this.raw.add((event) => this.onRawEvent(event));
    // The user may type on, unseen.
    context.hooks.whenTakenOut(() => this.typed.clear());
  }

  /** These modules load when the app first needs them, so this is tried before each read. */
  watch(): void {
    this.raw.watchPaper();
    this.watchPresses();
    this.watchAnimations();
  }

  get isAnimating(): boolean {
    this.animatingUntil.forEach((until, id) => until < uptimeMs() && this.animatingUntil.delete(id));
    return this.animatingUntil.size > 0;
  }

  /** Whether a native stack or a pager is sliding a screen in. */
  get isInTransition(): boolean {
    return this.transitions.size > 0 && uptimeMs() - this.transitionBeganAt < MAX_TRANSITION_MS;
  }

  isDriven(tag: unknown): boolean {
    return Array.from(this.driven.values()).includes(tag);
  }

  /** The native driver moves views without a commit. */
  private watchAnimations(): void {
    const api = this.watchesAnimations
      ? undefined
      : this.context.modules.defaultOf<{ API?: AnimatedApi }>('NativeAnimatedHelper.js')?.API;
    if (!api) return;
    this.watchesAnimations = true;
    this.context.hooks.wrap(api, 'startAnimatingNode', (start) => (id, tag, config, done) => {
      if (config.iterations === -1 || !done) return start(id, tag, config, done);
      const end = this.context.activity.begin('an animation', { id: `animation ${tag}`, maxMs: MAX_ANIMATION_MS });
      this.animatingUntil.set(id, uptimeMs() + MAX_ANIMATION_MS);
      this.driven.set(id, tag);
      start(id, tag, config, (result) => {
        this.driven.delete(id);
        this.animatingUntil.delete(id);
        end();
        done(result);
      });
    });
  }

  private watchPresses(): void {
    const prototype = this.context.modules.defaultOf<{ prototype: Pressability }>(
      'Libraries/Pressability/Pressability.js',
    )?.prototype;
    if (this.watchesPresses || !prototype?._performTransitionSideEffects) return;
    this.watchesPresses = true;
    const { events } = this;
    const isHeld = () => uptimeMs() < this.heldUntil;
    this.context.hooks.wrap(
      prototype,
      '_performTransitionSideEffects',
      (perform) =>
        function (this: Pressability, ...args) {
          const config = this._config;
          const watched = (name: keyof PressConfig): PressHandler | undefined => {
            const handler = config[name];
            return handler
              ? (event) => {
                  events.emit({ event: name, key: tagOf(this._responderID) ?? String(event.nativeEvent.target) });
                  handler(event);
                }
              : undefined;
          };
          const standIn = (this._config = {
            ...config,
            onPress: watched('onPress'),
            onLongPress: watched('onLongPress'),
            ...(isHeld() && { onPress: null, onLongPress: null, onPressIn: null, onPressOut: null }),
          });
          try {
            perform.apply(this, args);
          } finally {
            if (this._config === standIn) this._config = config;
          }
        },
    );
  }

  remember(key: string, text: string): void {
    this.typed.delete(key);
    this.typed.set(key, text);
    if (this.typed.size > MAX_REMEMBERED_INPUTS) this.typed.delete(this.typed.keys().next().value as string);
  }

  private onRawEvent({ eventName, nativeEvent }: RawEvent): void {
    const key = String(nativeEvent.target);
    if (eventName === 'topTouchStart') this.fingersDown.emit();
    if (eventName === 'topChange' && typeof nativeEvent.text === 'string') this.remember(key, nativeEvent.text);
    const paging = eventName === 'topPageScrollStateChanged' ? nativeEvent.pageScrollState : undefined;
    if (paging || eventName === 'topAppear' || eventName === 'topDisappear') {
      this.transitions.get(key)?.();
      this.transitions.delete(key);
    }
    // A native stack lays a screen out at once and then slides it in, as a pager does a page.
    if (eventName === 'topWillAppear' || (paging && paging !== 'idle')) {
      this.transitionBeganAt = uptimeMs();
      this.transitions.set(key, this.context.activity.begin('a screen transition', { maxMs: MAX_TRANSITION_MS }));
    }
    const isGesture = eventName.endsWith('GestureHandlerStateChange') && nativeEvent.state === GESTURE_ENDED;
    const event = isGesture ? 'touch' : RAW_REACTIONS[eventName];
    if (event) this.events.emit({ event, key });
  }
}
