import type { Reaction } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';
import { Listeners } from '../listeners.ts';

interface RawEvent {
  eventName: string;
  nativeEvent: { target?: number; text?: string };
}

type PressHandler = (event: RawEvent) => void;
type PressConfig = Partial<Record<'onPress' | 'onLongPress', PressHandler | null>>;

interface Pressability {
  _config: PressConfig;
  _performTransitionSideEffects: (this: Pressability, ...args: unknown[]) => void;
}

const RAW_REACTIONS: Partial<Record<string, Reaction['event']>> = {
  topTouchEnd: 'touch',
  topTouchCancel: 'touch',
  topChange: 'change',
  topFocus: 'focus',
};
const MAX_REMEMBERED_INPUTS = 200;

/** Watches what React Native delivers to the app, and which press handlers it runs. */
export class Reactions {
  readonly events = new Listeners<{ event: Reaction['event']; key: string }>();
  readonly typed = new Map<string, string>();
  private readonly transitions = new Map<string, () => void>();
  private watchesPresses = false;

  constructor(private readonly context: ProbeContext) {
    context.whenBooted(() => {
      const emitter = context.modules.defaultOf<{
        addListener(type: string, listener: (event: RawEvent) => void): void;
      }>('Libraries/Core/RawEventEmitter.js');
      emitter?.addListener('*', (event) => this.onRawEvent(event));
    });
  }

  /** Pressability loads with the app's first pressable, so this is tried before each action. */
  watchPresses(): void {
    const prototype = this.context.modules.defaultOf<{ prototype: Pressability }>(
      'Libraries/Pressability/Pressability.js',
    )?.prototype;
    if (this.watchesPresses || !prototype) return;
    this.watchesPresses = true;
    const { events } = this;
    const perform = prototype._performTransitionSideEffects;
    prototype._performTransitionSideEffects = function (...args) {
      const config = this._config;
      const watched = (name: keyof PressConfig): PressHandler | undefined => {
        const handler = config[name];
        return handler
          ? (event) => {
              events.emit({ event: name, key: String(event.nativeEvent.target) });
              handler(event);
            }
          : undefined;
      };
      const standIn = (this._config = { ...config, onPress: watched('onPress'), onLongPress: watched('onLongPress') });
      try {
        perform.apply(this, args);
      } finally {
        if (this._config === standIn) this._config = config;
      }
    };
  }

  remember(key: string, text: string): void {
    this.typed.delete(key);
    this.typed.set(key, text);
    if (this.typed.size > MAX_REMEMBERED_INPUTS) this.typed.delete(this.typed.keys().next().value as string);
  }

  private onRawEvent({ eventName, nativeEvent }: RawEvent): void {
    const key = String(nativeEvent.target);
    if (eventName === 'topChange' && typeof nativeEvent.text === 'string') this.remember(key, nativeEvent.text);
    // A native stack lays a screen out at once and then slides it in.
    if (eventName === 'topWillAppear') this.transitions.set(key, this.context.activity.begin('a screen transition'));
    if (eventName === 'topAppear' || eventName === 'topDisappear') {
      this.transitions.get(key)?.();
      this.transitions.delete(key);
    }
    const event = RAW_REACTIONS[eventName];
    if (event) this.events.emit({ event, key });
  }
}
