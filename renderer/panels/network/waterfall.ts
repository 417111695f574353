import type { Request } from './parts.tsx';

/** In percent: of the column, and for `waiting` of the bar. */
export interface Bar {
  start: number;
  width: number;
  waiting: number;
}

const MAX_GAP_MS = 1000;
const MIN_SPAN_MS = 100;

const endOf = ({ time, durationMs = 0, waitMs = 0, method }: Request) =>
  time + (method === 'WS' ? waitMs : Math.max(durationMs, waitMs));

/** Each burst of requests fills the column by itself. On one scale for a whole session, every bar would be a dot. */
export function layOut(requests: Request[]): Map<string, Bar> {
  const bursts: { start: number; end: number; requests: Request[] }[] = [];
  for (const request of requests.toSorted((a, b) => a.time - b.time)) {
    const last = bursts.at(-1);
    if (last && request.time <= last.end + MAX_GAP_MS) {
      last.end = Math.max(last.end, endOf(request));
      last.requests.push(request);
    } else bursts.push({ start: request.time, end: endOf(request), requests: [request] });
  }
  return new Map(
    bursts.flatMap((burst) => {
      const percentOf = (time: number) => (100 * (time - burst.start)) / Math.max(burst.end - burst.start, MIN_SPAN_MS);
      return burst.requests.map((request): [string, Bar] => {
        const { id, time, state, waitMs = Infinity, durationMs } = request;
        const end = state === 'pending' || state === 'streaming' ? 100 : percentOf(endOf(request));
        return [
          id,
          {
            start: percentOf(time),
            width: end - percentOf(time),
            waiting: durationMs ? Math.min(100, (100 * waitMs) / durationMs) : 0,
          },
        ];
      });
    }),
  );
}
