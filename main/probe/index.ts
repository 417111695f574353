// Our code inside the app. It is lowered to ES5 and must leave the app's behaviour unchanged.
import type { LiveApi, ProbeApi } from '../../shared/probe/api.ts';
import { PROBE_BINDING, PROBE_GLOBAL, type CallTerms, type Outcome } from '../../shared/probe/wire.ts';
import { now, timers, toJson, uptimeMs } from './builtins.ts';
import { show, watchConsole } from './logs/console.ts';
import { appGlobal, createContext } from './context.ts';
import { createEvaluator } from './stores/evaluate.ts';
import { watchHotUpdates } from './builds/hot-updates.ts';
import { Authorship } from './components/authorship.ts';
import { createComponents } from './components/components.ts';
import { Sites } from './components/sites.ts';
import { createPoints } from './debugger/points.ts';
import { watchFatalErrors } from './logs/fatal-errors.ts';
import { createLogBox } from './logs/logbox.ts';
import { createNavigation } from './screen/navigation.ts';
import { createState } from './stores/state.ts';
import { keepLease } from './lease.ts';
import { createLifecycle } from './lifecycle.ts';
import { createNetwork } from './network/index.ts';
import { describeThrown, isThenable } from './preview.ts';
import { createProfile } from './flows/index.ts';
import { createScreen } from './screen/screen.ts';
import { createWebScreen } from './web/index.ts';

function install(): void {
  const context = createContext();
  const runId = `${now()}-${Math.random()}`;
  const renewLease = keepLease(context);
  const { release, ...lifecycle } = createLifecycle(context, runId);
  const sites = new Sites(context.react);
  const authorship = new Authorship(context.modules, context.react);
  const points = createPoints(context);
  const api: ProbeApi = {
    ...lifecycle,
    ...createEvaluator(context),
    ...createScreen(context),
    ...(typeof document !== 'undefined' && createWebScreen(context)),
    ...createNetwork(context),
    ...createComponents(context, sites, authorship),
    ...watchHotUpdates(context, (files) => sites.willReplace(files), points.beforeUpdate),
    ...createState(context),
    ...createNavigation(context),
    ...createLogBox(context),
    ...watchFatalErrors(context),
    ...createProfile(context, authorship),
    ...points.api,
    wake: () => timers.runDue(),
  };
  watchConsole(context);

  function dispatch(id: string, method: keyof ProbeApi, args: unknown[], terms?: CallTerms): Outcome {
    if (terms && terms.runId !== runId) return { refused: 'other_run' };
    if (terms && uptimeMs() > terms.untilMs) return { refused: 'too_late' };
    // The engine's last call holds the thread while its session closes, after the hooks have come out.
    if (method !== 'hold') renewLease();
    const value = (api[method] as (...values: unknown[]) => unknown)(...args);
    context.beforeAnswer.emit();
    if (!isThenable(value)) return { value };
    void value.then(
      (result) => context.report(id, { value: result }),
      (error) => context.report(id, { error: describeThrown(error) }),
    );
    return { pending: true };
  }

  function call(id: string, method: keyof ProbeApi, args: unknown[], terms?: CallTerms): string {
    const reply = (outcome: Outcome) => toJson({ ...outcome, uptimeMs: uptimeMs() });
    try {
      return reply(dispatch(id, method, args, terms));
    } catch (error) {
      return reply({ error: describeThrown(error) });
    }
  }

  const live: LiveApi = { ...points.live, release, show: (...values) => toJson(values.map(show)) };
  Object.defineProperty(appGlobal, PROBE_GLOBAL, { value: { ...live, call } });
}

if (!(PROBE_GLOBAL in appGlobal)) install();
const binding = Object.getOwnPropertyDescriptor(appGlobal, PROBE_BINDING);
if (binding?.configurable) Object.defineProperty(appGlobal, PROBE_BINDING, { ...binding, enumerable: false });
