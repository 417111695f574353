import type { EvaluateApi, Evaluation } from '../../../shared/probe/evaluate.ts';
import type { ProbeContext } from '../context.ts';
import { describeThrown, isThenable, preview, stacksOf } from '../preview.ts';

const KEPT_PROMISES = 100;

export function createEvaluator({ modules }: ProbeContext): EvaluateApi {
  const promises = new Map<string, Promise<Evaluation>>();
  const failed = (error: unknown): Evaluation => ({ thrown: describeThrown(error) });
  return {
    collect: (id) => promises.get(id),
    run(code, { id, maxChars }) {
      const shown = (value: unknown): Evaluation => ({
        text: preview(value, { maxChars, maxDepth: 12, maxItems: maxChars, json: true }) + (stacksOf(value)?.[0] ?? ''),
      });
      try {
        const value = code((name) => modules.require(name));
        if (!isThenable(value)) return shown(value);
        promises.set(id, Promise.resolve(value).then(shown, failed));
        if (promises.size > KEPT_PROMISES) promises.delete(promises.keys().next().value as string);
        return undefined;
      } catch (error) {
        return failed(error);
      }
    },
  };
}
