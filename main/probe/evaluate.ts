import type { EvaluateApi, Evaluation, LiveApi } from '../../shared/probe/evaluate.ts';
import type { ProbeContext } from './context.ts';
import { describeThrown, isThenable, preview } from './preview.ts';

const KEPT_PROMISES = 100;
const LOG_LIMITS = { maxChars: 8000, maxDepth: 5, maxItems: 100 };

export function createEvaluator({ modules }: ProbeContext): { api: EvaluateApi; live: LiveApi } {
  const promises = new Map<string, Promise<Evaluation>>();

  const live: LiveApi = {
    previews: (...values) => JSON.stringify(values.map((value) => preview(value, LOG_LIMITS))),
    run(code, { id, maxChars }) {
      if (promises.has(id)) return '';
      const shown = (value: unknown): Evaluation => ({
        text: preview(value, { maxChars, maxDepth: 12, maxItems: maxChars, json: true }),
      });
      const failed = (error: unknown): Evaluation => ({ thrown: describeThrown(error) });
      try {
        const value = code((name) => modules.require(name));
        if (!isThenable(value)) return JSON.stringify(shown(value));
        promises.set(id, Promise.resolve(value).then(shown, failed));
        if (promises.size > KEPT_PROMISES) promises.delete(promises.keys().next().value as string);
        return '';
      } catch (error) {
        return JSON.stringify(failed(error));
      }
    },
  };
  return { live, api: { collect: (id) => promises.get(id) } };
}
