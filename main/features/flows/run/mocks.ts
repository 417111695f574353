import type { App } from '../../../apps/app.ts';
import { Call } from '../../../base/call.ts';
import type { ToolContext } from '../services.ts';

/** Tidying up has a deadline of its own, because it must also follow a call that was cancelled. */
const TIDY_MS = 5000;

export async function removeMocks({ mocks }: ToolContext, app: App, ids: string[]): Promise<void> {
  using call = new Call(TIDY_MS);
  if (ids.length) await mocks.remove(app, ids, call);
}

/** Puts the device's mocks, their counts and its network condition back as they are now. Mocks added meanwhile stay. */
export function keepMocks({ mocks }: ToolContext, app: App): AsyncDisposable {
  const kept = mocks.snapshot(app);
  return {
    async [Symbol.asyncDispose]() {
      using call = new Call(TIDY_MS);
      const added = mocks.of(app).rules.filter(({ id }) => !kept.rules.some((rule) => rule.id === id));
      await mocks.restore(app, { ...kept, rules: [...kept.rules, ...added] }, call);
    },
  };
}
