import type { z } from 'zod';
import type { MockRule } from '../../../../shared/network/mock.ts';
import type { App } from '../../../apps/app.ts';
import { Call } from '../../../base/call.ts';
import { ToolError } from '../../../base/errors.ts';
import { editMocks } from '../../network/tools/edit-mocks.ts';
import type { ToolContext } from '../services.ts';

/** Tidying up is no call, and has a deadline of its own: it must also happen during a pause, and after a cancelled call. */
const TIDY_MS = 5000;

export const LAUNCH_FIRST =
  'Launch it before the mocks, where it may reach the server. A second launchApp after them reloads it with the mocks in place.';

/** A step's change of the mocks. It does not count as the flow's last action, since the app shows nothing of it. */
export async function changeMocks({ invoke }: ToolContext, args: z.input<typeof editMocks.input>): Promise<MockRule[]> {
  const { data = [], error } = await invoke(editMocks, args);
  if (error) throw new ToolError(error.code, error.message, { hint: error.hint ?? 'Correct the step.' });
  return data;
}

export async function removeMocks({ mocks }: ToolContext, app: App, ids: string[]): Promise<void> {
  using call = new Call(TIDY_MS);
  await mocks.remove(app, ids, call);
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
