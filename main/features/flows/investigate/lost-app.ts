import { urlToHttpOptions } from 'node:url';
import type { Trial } from '../../../../shared/dashboard/flows.ts';
import type { App } from '../../../apps/app.ts';
import { isAppAway } from '../../../apps/wait-until.ts';
import { isListening } from '../../../base/ports.ts';

export type Finding = Pick<Trial, 'verdict' | 'detail'>;

/** An app also disconnects when its device or its Metro goes away. */
async function lostDeviceOrMetro({ deviceId, device, runtime }: App): Promise<boolean> {
  if (deviceId && !device) return true;
  const { kind, origin } = runtime?.identity ?? {};
  if (kind !== 'react-native' || !origin) return false;
  const { port, hostname } = urlToHttpOptions(new URL(origin));
  return !(await isListening(Number(port), hostname ?? undefined));
}

/** The verdict on a trial in which a question to the app failed. Throws the error when the sweep cannot go on. */
export async function judgeLostApp(error: unknown, app: App): Promise<Finding> {
  if (!isAppAway(error) || error.code === 'app_paused') throw error;
  const state = app.runtime?.state;
  if (state === 'yielded' || state === 'released') throw error;
  if (state === 'disconnected' && (await lostDeviceOrMetro(app))) throw error;
  const hasCrashed = state === 'disconnected' || error.code === 'app_unresponsive';
  return { verdict: hasCrashed ? 'crashed' : 'untested', detail: error.message };
}
