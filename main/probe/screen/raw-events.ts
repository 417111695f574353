import { appGlobal, type ProbeContext } from '../context.ts';
import { Listeners } from '../listeners.ts';

export interface RawEvent {
  eventName: string;
  nativeEvent: {
    target?: number;
    text?: string;
    state?: number;
    position?: number;
    pageScrollState?: 'idle' | 'dragging' | 'settling';
    pageX?: number;
    pageY?: number;
    locationX?: number;
    locationY?: number;
  };
}

interface RawEventEmitter {
  addListener(type: string, listener: (event: RawEvent) => void): { remove(): void };
}

/** What native code calls to hand an event to the Paper renderer. */
interface PaperEmitter {
  receiveEvent: (tag: number, eventName: string, payload?: RawEvent['nativeEvent'] | null) => void;
  receiveTouches: (eventName: string, touches: RawEvent['nativeEvent'][], changedIndices: number[]) => void;
}

interface MetroRequire {
  (id: number): { default?: RawEventEmitter };
  getModules(): Map<number, { verboseName?: string }>;
}

/** It would only load with the app's first native event. It is a bare emitter, so loading it early changes nothing. */
function loadRawEventEmitter(): RawEventEmitter | undefined {
  const metro = appGlobal.__r as MetroRequire;
  let emitter: RawEventEmitter | undefined;
  metro.getModules().forEach(({ verboseName }, id) => {
    if (/Core[\\/]RawEventEmitter\.js$/.test(verboseName ?? '')) emitter = metro(id).default;
  });
  return emitter;
}

/** The events that native views send to the app, each just before the app's handlers get it. */
export class RawEvents extends Listeners<RawEvent> {
  private watchesPaper = false;

  constructor(private readonly context: ProbeContext) {
    super();
    context.whenBooted(() => {
      const emitter = loadRawEventEmitter();
      context.hooks.add(() => {
        const subscription = emitter?.addListener('*', (event) => this.emit(event));
        return () => subscription?.remove();
      });
      this.watchPaper();
    });
  }

  /** Only Fabric tells `RawEventEmitter`. Paper registers with the bridge when it first renders, which may be later. */
  watchPaper(): void {
    if (this.watchesPaper || appGlobal.nativeFabricUIManager) return;
    const bridge = appGlobal.__fbBatchedBridge as { getCallableModule?(name: string): PaperEmitter | null } | undefined;
    const emitter = bridge?.getCallableModule?.('RCTEventEmitter');
    if (!emitter) return;
    this.watchesPaper = true;
    const { hooks } = this.context;
    hooks.wrap(emitter, 'receiveEvent', (receive) => (target, eventName, payload) => {
      this.emit({ eventName, nativeEvent: { ...payload, target } });
      receive.call(emitter, target, eventName, payload);
    });
    hooks.wrap(emitter, 'receiveTouches', (receive) => (eventName, touches, changedIndices) => {
      for (const index of changedIndices) this.emit({ eventName, nativeEvent: { ...touches[index] } });
      receive.call(emitter, eventName, touches, changedIndices);
    });
  }
}
