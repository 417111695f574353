// Our code inside the app. It is lowered to ES5 and must leave the app's behaviour unchanged.
import type { ProbeApi } from '../../shared/probe/api.ts';
import { PROBE_GLOBAL, type ProbeReply } from '../../shared/probe/wire.ts';
import { timers, toJson } from './builtins.ts';
import { appGlobal, createContext } from './context.ts';
import { createEvaluator } from './evaluate.ts';
import { createInspect } from './inspect/index.ts';
import { createLifecycle } from './lifecycle.ts';
import { createNetwork } from './network/index.ts';
import { describeThrown, isThenable } from './preview.ts';
import { createProfile } from './profile/index.ts';
import { createScreen } from './screen/screen.ts';
import { createWebScreen } from './web/index.ts';

function install(): void {
  const context = createContext();
  const { live, api: evaluateApi } = createEvaluator(context);
  const api: ProbeApi = {
    ...createLifecycle(context),
    ...evaluateApi,
    ...createScreen(context),
    ...(typeof document !== 'undefined' && createWebScreen(context)),
    ...createNetwork(context),
    ...createInspect(context),
    ...createProfile(context),
    wake: () => timers.runDue(),
  };

  function dispatch(id: string, method: keyof ProbeApi, args: unknown[]): ProbeReply {
    context.hooks.putBack();
    const value = (api[method] as (...values: unknown[]) => unknown)(...args);
    context.beforeAnswer.emit();
    if (!isThenable(value)) return { value };
    void value.then(
      (result) => context.report(id, { value: result }),
      (error) => context.report(id, { error: describeThrown(error) }),
    );
    return { pending: true };
  }

  function call(id: string, method: keyof ProbeApi, args: unknown[]): string {
    try {
      return toJson(dispatch(id, method, args));
    } catch (error) {
      return toJson({ error: describeThrown(error) });
    }
  }

  Object.defineProperty(appGlobal, PROBE_GLOBAL, { value: { ...live, call } });
}

if (!(PROBE_GLOBAL in appGlobal)) install();
