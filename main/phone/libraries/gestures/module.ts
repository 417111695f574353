import { noops } from '../../modules/host.ts';
import type { Ui } from '../../ui/ui.ts';
import { ancestry, type View } from '../../ui/view.ts';
import { plainViews } from '../../ui/widgets/index.ts';
import type { Library } from '../library.ts';
import { Handler, STATE, type Arbiter, type Config } from './handler.ts';
import { RECOGNIZERS } from './recognizers.ts';

const goTogether = (a: Handler, b: Handler) =>
  a.config.simultaneousHandlers?.includes(b.tag) || b.config.simultaneousHandlers?.includes(a.tag);

/** Gives touches to the handlers on the touched view and its ancestors, and decides which of them win. */
class Orchestrator implements Arbiter {
  readonly handlers = new Map<number, Handler>();
  #following: Handler[] = [];
  #fingerCount = 0;

  constructor(private readonly ui: Ui) {
    ui.on('touch', (phase, finger, at, target) => {
      if (phase === 'down' && this.#fingerCount++ === 0) this.#gather(target);
      if (phase === 'up' || phase === 'cancel') this.#fingerCount--;
      for (const handler of this.#following) handler.handle(ui.touches.isScrolling ? 'cancel' : phase, finger, at);
    });
    ui.on('gestureState', (tag, state) => {
      const handler = this.handlers.get(tag);
      if (!handler?.isLive || state === handler.state) return;
      if (state === STATE.active) this.claim(handler);
      else if (state !== STATE.began) handler.become(state);
    });
  }

  claim(handler: Handler): void {
    const others = this.#following.filter((other) => other !== handler && other.isLive);
    handler.isWaiting = others.some((other) => handler.config.waitFor?.includes(other.tag));
    if (handler.isWaiting) return;
    for (const other of others) if (!goTogether(handler, other)) other.fail();
    this.ui.touches.take();
    handler.become(STATE.active);
  }

  finished({ tag, state }: Handler): void {
    for (const waiting of this.#following.filter(
      (other) => other.isWaiting && other.isLive && other.config.waitFor?.includes(tag),
    )) {
      if (state === STATE.end) waiting.fail();
      else this.claim(waiting);
      if (!waiting.isWaiting && !waiting.fingers.size) waiting.finish();
    }
  }

  /** A handler that is between the taps of a double tap goes on; every other starts afresh. */
  #gather(target: View): void {
    const enabled = [...this.handlers.values()].filter(({ config }) => config.enabled !== false);
    const before = this.#following;
    this.#following = ancestry(target).flatMap((view) =>
      enabled.filter(({ viewTag }) => viewTag === view.family.tag).map((handler) => Object.assign(handler, { view })),
    );
    for (const handler of before) if (!this.#following.includes(handler)) handler.fail();
    for (const handler of this.#following) {
      handler.fingers.clear();
      if (!handler.isLive) handler.state = STATE.undetermined;
    }
  }
}

/** react-native-gesture-handler 2. */
export const gestureHandler: Library = {
  package: 'react-native-gesture-handler',
  versions: '2',
  widgets: {
    ...plainViews('RNGestureHandlerRootView'),
    RNGestureHandlerButton: { className: 'android.widget.Button' },
  },
  modules({ ui }) {
    const orchestrator = new Orchestrator(ui);
    const { handlers } = orchestrator;
    const update = (tag: number, change: Partial<Handler>) => void Object.assign(handlers.get(tag) ?? {}, change);
    return {
      RNGestureHandlerModule: {
        ...noops('handleSetJSResponder', 'handleClearJSResponder', 'flushOperations'),
        install: () => true,
        createGestureHandler: (name: string, tag: number, config: Config) =>
          void handlers.set(tag, new Handler(tag, RECOGNIZERS[name] ?? {}, config, ui, orchestrator)),
        attachGestureHandler: (tag: number, viewTag: number, actionType: number) =>
          update(tag, { viewTag, actionType }),
        updateGestureHandler: (tag: number, config: Config) => update(tag, { config }),
        dropGestureHandler: (tag: number) => void handlers.delete(tag),
      },
    };
  },
};
