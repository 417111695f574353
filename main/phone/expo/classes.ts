type Listener = (...args: unknown[]) => void;

/** The base classes that expo-modules-core expects from JSI. */
export function createBaseClasses() {
  // Kept outside the instances: a cloned fetch Response is made without calling the constructor.
  const listeners = new WeakMap<object, Map<string, Set<Listener>>>();
  let lastId = 0;

  function listenersOf(emitter: object, event: string): Set<Listener> {
    const byEvent = listeners.get(emitter) ?? new Map<string, Set<Listener>>();
    const found = byEvent.get(event) ?? new Set();
    listeners.set(emitter, byEvent.set(event, found));
    return found;
  }

  class EventEmitter {
    startObserving?(event: string): void;
    stopObserving?(event: string): void;

    addListener(event: string, listener: Listener) {
      if (listenersOf(this, event).add(listener).size === 1) this.startObserving?.(event);
      return { remove: () => this.removeListener(event, listener) };
    }

    removeListener(event: string, listener: Listener) {
      if (listenersOf(this, event).delete(listener) && !this.listenerCount(event)) this.stopObserving?.(event);
    }

    removeAllListeners(event: string) {
      for (const listener of listenersOf(this, event)) this.removeListener(event, listener);
    }

    listenerCount(event: string) {
      return listenersOf(this, event).size;
    }

    emit(event: string, ...args: unknown[]) {
      for (const listener of Array.from(listenersOf(this, event))) listener.apply(this, args);
    }
  }

  class SharedObject extends EventEmitter {
    __expo_shared_object_id__ = ++lastId;
    release() {}
  }

  return {
    EventEmitter,
    SharedObject,
    SharedRef: class SharedRef extends SharedObject {},
    NativeModule: class NativeModule extends EventEmitter {},
  };
}

export type BaseClasses = ReturnType<typeof createBaseClasses>;
