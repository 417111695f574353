import { afterEach, expect, test, vi } from 'vitest';
import { Hooks } from '../hooks.ts';
import { Modules } from '../modules.ts';
import { RawEvents } from './raw-events.ts';
import { SystemSigns } from './system.ts';

afterEach(() => void vi.unstubAllGlobals());

const contextOf = (global = {}) => ({ hooks: new Hooks(), modules: new Modules(global), whenBooted: (task) => task() });

test("Paper's events are heard at the bridge, once its renderer has registered, and still reach it", () => {
  const received = [];
  const emitter = {
    receiveEvent: (_tag, name) => received.push(name),
    receiveTouches: (name) => received.push(name),
  };
  const original = { ...emitter };
  const registered = {};
  vi.stubGlobal('__r', { getModules: () => new Map() });
  vi.stubGlobal('__fbBatchedBridge', { getCallableModule: (name) => registered[name] ?? null });
  const context = contextOf();
  const events = new RawEvents(context);
  const heard = [];
  events.add((event) => heard.push(event));
  registered.RCTEventEmitter = emitter;
  events.watchPaper();
  events.watchPaper();

  emitter.receiveTouches('topTouchEnd', [{ target: 3 }, { target: 5, pageY: 9 }], [1]);
  emitter.receiveEvent(7, 'topFocus', null);
  expect(heard).toEqual([
    { eventName: 'topTouchEnd', nativeEvent: { target: 5, pageY: 9 } },
    { eventName: 'topFocus', nativeEvent: { target: 7 } },
  ]);
  expect(received).toEqual(['topTouchEnd', 'topFocus']);
  context.hooks.takeOut();
  expect(emitter).toEqual(original);
});

test("iOS's keyboard observer has a listener for as long as the hooks are in", () => {
  let listeners = 0;
  const KeyboardObserver = { addListener: () => listeners++, removeListeners: (count) => (listeners -= count) };
  const context = contextOf({ nativeModuleProxy: { KeyboardObserver } });
  new SystemSigns(context);
  expect(listeners).toBe(1);
  context.hooks.takeOut();
  expect(listeners).toBe(0);
});
