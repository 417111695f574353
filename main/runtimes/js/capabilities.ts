import { EventEmitter } from 'node:events';
import { FOCUS_TOPIC, PRESS_TOPIC } from '../../../shared/probe/screen.ts';
import { ACTIONS_TOPIC } from '../../../shared/probe/stores.ts';
import type { Capabilities, ScreenCapability, StoresCapability } from '../capabilities.ts';
import { reactComponents } from './components.ts';
import type { JsRuntime } from './js-runtime.ts';
import { JsNetwork } from './network/js-network.ts';

/** A JavaScript app's capabilities, which are all views of its probe. */
export function capabilitiesOf(runtime: JsRuntime): Capabilities {
  const reports = new EventEmitter();
  runtime.hooks.on('probe', (probe) => {
    for (const topic of ['route', PRESS_TOPIC, FOCUS_TOPIC, ACTIONS_TOPIC] as const)
      probe.reports.on(topic, (data: unknown) => reports.emit(topic, data));
  });
  /** Listens in every run, from now on. */
  function listen<Data>(topic: string, listener: (data: Data) => void): Disposable {
    reports.on(topic, listener);
    return { [Symbol.dispose]: () => void reports.off(topic, listener) };
  }
  // The probe has every method of both, which the compiler cannot follow through their generic names.
  const ask = runtime.ask.bind(runtime) as ScreenCapability['ask'] & StoresCapability['ask'];
  return {
    network: new JsNetwork(runtime),
    components: reactComponents(runtime),
    screen: {
      ask,
      onPress: (listener) => listen(PRESS_TOPIC, listener),
      onFocus: (listener) => listen(FOCUS_TOPIC, listener),
      onRoute: (listener) => listen('route', listener),
    },
    debugger: runtime,
    stores: { ask, onActions: (listener) => listen(ACTIONS_TOPIC, listener) },
  };
}
