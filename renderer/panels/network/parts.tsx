import type { Entry } from '../../../shared/timeline/entry.ts';

export type Request = Entry<'request'>;

export const isFailure = ({ state, status = 0 }: Request): boolean => state === 'failed' || status >= 400;

export function Status({ request }: { request: Request }) {
  const { state, status } = request;
  const tone = isFailure(request) ? 'danger' : state === 'done' ? 'success' : 'info';
  return (
    <span className={`badge ${tone}`}>
      {state === 'done' ? (status ?? state) : state === 'streaming' ? 'open' : state}
    </span>
  );
}
