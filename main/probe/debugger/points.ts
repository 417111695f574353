import {
  HIT_TOPIC,
  type Hit,
  type LivePointsApi,
  type PointsApi,
  type PointTerms,
  type ScopedCode,
  type StopCause,
  type Watch,
} from '../../../shared/probe/debugger.ts';
import { setTimer, toJson, uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { callStack, hasDevTools } from '../logs/console.ts';
import { describeThrown, preview } from '../preview.ts';

const LIMITS = { maxChars: 2000, maxDepth: 4, maxItems: 20 };
/** The engine takes a spent point out when the thread is free. A loop never frees it, so there the app is stopped for that. */
const PASSES_BEFORE_STOP = 20;
const MAX_CONDITION_CHECKS = 10_000;
const MIN_BURST_MISSES = 100;
const MAX_BURST_MS = 1000;
const PLAIN_LABEL = /^[\w$.]+$/;

interface Counts {
  hits: number;
  misses: number;
  passesSinceSpent: number;
  isGivenUp?: boolean;
  /** The misses since the thread was last free, and when they began. */
  burst?: { misses: number; sinceMs: number };
}

interface Points {
  api: PointsApi;
  live: LivePointsApi;
  /** Called just before Fast Refresh loads modules. */
  beforeUpdate: (hotUrls: string[]) => void;
}

/** Notes that a condition was false. Checking it can freeze a loop that would take no time without us. */
function isTooCostly(count: Counts): boolean {
  if (!count.burst) setTimer(() => (count.burst = undefined), 0);
  const burst = (count.burst ??= { misses: 0, sinceMs: uptimeMs() });
  const isFrozen = ++burst.misses >= MIN_BURST_MISSES && uptimeMs() - burst.sinceMs > MAX_BURST_MS;
  return ++count.misses >= MAX_CONDITION_CHECKS || isFrozen;
}

/** The app's side of logpoints and breakpoints. Each is a debugger's breakpoint whose condition calls `reach`. */
export function createPoints({ modules, hooks, report }: ProbeContext): Points {
  const counts = new Map<string, Counts>();
  const require = (name: string) => modules.require(name);
  let cause: StopCause = {};
  let stopsAtUpdates = false;
  hooks.add(() => () => (stopsAtUpdates = false));

  function showWatch(self: unknown, [label, code, isLocal]: Watch): string | undefined {
    const name = PLAIN_LABEL.test(label) ? label : toJson(label);
    try {
      const value = code.call(self, require);
      return isLocal && typeof value === 'function' ? undefined : `${name}: ${preview(value, LIMITS)}`;
    } catch (error) {
      return isLocal ? undefined : `${name}: <${describeThrown(error).message}>`;
    }
  }

  const showWatches = (self: unknown, watches: Watch[]) =>
    `{${watches
      .map((watch) => showWatch(self, watch))
      .filter(Boolean)
      .join(', ')}}`;

  const isReplaced = ({ hotFile }: PointTerms, version: unknown) =>
    hotFile !== undefined && version !== undefined && modules.named(hotFile)?.dependencyMap !== version;

  /** A condition that throws counts as true, or a slip in it would look like a line that never runs. */
  function check(self: unknown, condition: ScopedCode | null): { isMet: boolean; error?: string } {
    try {
      return { isMet: !condition || Boolean(condition.call(self, require)) };
    } catch (error) {
      return { isMet: true, error: describeThrown(error).message };
    }
  }

  function reach(terms: PointTerms, version: unknown, self: unknown, condition: ScopedCode | null, watches: Watch[]) {
    if (isReplaced(terms, version)) return false;
    const { id } = terms;
    const count = counts.get(id) ?? { hits: 0, misses: 0, passesSinceSpent: 0 };
    counts.set(id, count);
    if (count.hits >= terms.times || count.isGivenUp) {
      if (++count.passesSinceSpent !== PASSES_BEFORE_STOP) return false;
      cause.spent = [...(cause.spent ?? []), id];
      return true;
    }
    const { isMet, error } = check(self, condition);
    if (!isMet) {
      if ((count.isGivenUp = isTooCostly(count))) report(HIT_TOPIC, { id, isGivenUp: true } satisfies Hit);
      return false;
    }
    count.hits++;
    if (terms.pauses) {
      cause = { ...cause, breakpoints: [...(cause.breakpoints ?? []), id], conditionError: error };
      return true;
    }
    const values = (error ? `(its condition threw ${error}) ` : '') + showWatches(self, watches);
    report(HIT_TOPIC, { id, values } satisfies Hit);
    return false;
  }

  function takeStop() {
    const stop = { ...cause, hasDevTools: hasDevTools() };
    cause = {};
    return stop;
  }

  return {
    api: { stopAtUpdates: (isWanted) => void (stopsAtUpdates = isWanted) },
    live: { reach, showWatches, takeStop, readStack: callStack },
    beforeUpdate(hotUrls) {
      if (!stopsAtUpdates || !hotUrls.length) return;
      cause = { hotUrls };
      // oxlint-disable-next-line no-debugger
      debugger;
      cause = {};
    },
  };
}
