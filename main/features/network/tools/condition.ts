import { z } from 'zod';
import { isActive } from '../../../../shared/network/mock.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { device, milliseconds } from '../../../calls/common-arguments.ts';
import { asPlainCall } from '../../../calls/flow-steps.ts';
import { waitingNote } from '../format.ts';
import { defineTool } from '../services.ts';

/** `state` is undefined when the app did not answer, and null when it has not loaded NetInfo. */
function describeNetInfo(state: { isConnected: boolean | null } | null | undefined, isOffline: boolean): string {
  if (state === undefined) return 'NetInfo could not be read.';
  if (state === null) return isOffline ? 'The app has not loaded NetInfo, so there was none to flip.' : '';
  if (!isOffline) return `NetInfo reports isConnected: ${state.isConnected}.`;
  return state.isConnected === false
    ? 'NetInfo now reports no connection.'
    : 'NetInfo could not be flipped and still reports a connection.';
}

export const networkCondition = defineTool({
  name: 'network_condition',
  group: 'network',
  description: 'Make the app offline (NetInfo too), slow or normal. Mocks stay.',
  effect: 'change',
  listed: true,
  destructive: false,
  input: z.strictObject({ mode: z.enum(['offline', 'slow', 'normal']), latencyMs: milliseconds.default(2000), device }),
  record: asPlainCall,
  async run({ mode, latencyMs }, { app, mocks, call }) {
    const wasOffline = mocks.of(app()).condition?.mode === 'offline';
    await mocks.setCondition(app(), mode === 'normal' ? undefined : { mode, latencyMs }, call);
    const mocking = mode === 'offline' || wasOffline ? app().can('network')?.mocking : undefined;
    const netInfo = mocking && { state: await mocking.readNetInfo(call).catch(ignoring(isTransient)) };
    return { netInfo, active: mocks.of(app()).rules.filter(isActive) };
  },
  present({ netInfo, active }, { mode, latencyMs }, { app }) {
    const effect = {
      offline:
        'fetch, XHR and WebSockets now fail, unless a mock answers. Native requests such as images still go out.',
      slow: `fetch and XHR now wait ${latencyMs} ms before they go out.`,
      normal: 'requests go out as usual.',
    }[mode];
    const aboutNetInfo = netInfo ? describeNetInfo(netInfo.state, mode === 'offline') : '';
    return [
      `${app().deviceName} is ${mode}: ${effect} ${aboutNetInfo}`.trim(),
      ...(active.length ? [`note mocks active: ${active.map(({ id }) => id).join(', ')}`] : []),
      ...waitingNote(app()),
    ].join('\n');
  },
});
