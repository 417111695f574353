// A long poll is a request that the server holds open on purpose. Nothing on the wire says so, so it is told by its behaviour.
import { operationsOf } from '../../../../shared/network/graphql.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { nameRequest } from './evidence.ts';

type Request = Entry<'request'>;

/** What a flow run has seen so far. */
export interface History {
  requests: Request[];
  /** Where on the timeline each action began. */
  actionSeqs: number[];
}

/** A read that has had no answer for this long is taken to be held. */
const HELD_READ_MS = 5000;
const SLOW_ROUND_MS = 1000;
const MAX_GAP_MS = 1000;
/** As in Socket.IO, CouchDB, Matrix and Consul, and in most polls that an app's own server offers. */
const POLL_URL = /(^|[^a-z])(long[-_]?)?poll(ing)?([^a-z]|$)|[?&](timeout|wait)=[1-9]/i;

/** The request of the same name whose success, and no action, set this one off. */
function roundBefore(request: Request, { requests, actionSeqs }: History): Request | undefined {
  const last = requests.findLast((other) => other.seq < request.seq && nameRequest(other) === nameRequest(request));
  if (last?.state !== 'done' || (last.status ?? 0) >= 400) return undefined;
  const followsAction = actionSeqs.some((seq) => seq > last.seq && seq < request.seq);
  return !followsAction && request.time - last.time - (last.durationMs ?? 0) < MAX_GAP_MS ? last : undefined;
}

function isRead(request: Request): boolean {
  const operations = operationsOf(request);
  return request.method === 'GET' || (operations.length > 0 && operations.every(({ kind }) => kind === 'query'));
}

/** Whether an open request is the next round of a loop, or a read that calls itself a poll or has long been held. */
export function isLongPoll(request: Request, openMs: number, history: History): boolean {
  const saysSo = POLL_URL.test(request.url.replace(/^\w+:\/\/[^/]*/, ''));
  const before = roundBefore(request, history);
  const isLoop = before && ((before.durationMs ?? 0) >= SLOW_ROUND_MS || roundBefore(before, history));
  if (isLoop) return saysSo || isRead(request);
  // What a mock or a slow network delays is sure to end.
  return isRead(request) && !request.mockedBy && !request.condition && (saysSo || openMs > HELD_READ_MS);
}
