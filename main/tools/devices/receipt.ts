import { Action } from '../../apps/receipt.ts';
import type { ToolContext } from '../../calls/tool.ts';
import type { Target } from './target.ts';

/** Runs `act`, and adds what followed in the app that is attached on the device. */
export async function withReceipt(
  { app }: Target,
  { call, vault }: ToolContext,
  act: () => Promise<string>,
): Promise<string> {
  const action = app.js?.state === 'connected' ? await Action.begin(app, { vault }, call) : undefined;
  const done = await act();
  const receipt = await action?.finish();
  return receipt ? [`${done}. ${receipt.verdict}`, ...receipt.lines].join('\n') : done;
}
