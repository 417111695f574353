import { isDevTraffic } from '../../../../shared/network/match.ts';
import type { Call } from '../../../base/call.ts';
import type { RequestSink } from '../../network.ts';
import type { Probe } from '../probe.ts';

/** Tells what the execbro SDK recorded before capture began. Returns whether some of those requests have yet to end. */
export async function importSdkRequests(
  probe: Probe,
  run: RequestSink,
  devPorts: string[],
  call: Call,
): Promise<boolean> {
  const requests = await probe.call('readSdkRequests', [], call);
  if (!requests) return false;
  for (const { id, ...news } of requests) if (!isDevTraffic(news.url ?? '', devPorts)) run.tell('sdk', id, news);
  run.setCoverage({ isFromStart: true });
  return requests.some(({ state }) => state === 'pending');
}
