import type { InputHTMLAttributes } from 'react';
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

export const Problem = ({ text }: { text?: string }) =>
  text && (
    <p className="problem" role="alert">
      {text}
    </p>
  );

export function Field({ label, ...input }: { label: string } & InputHTMLAttributes<HTMLInputElement>) {
  return (
    <label className="label">
      <span>{label}</span>
      <input className="field" autoComplete="off" spellCheck={false} {...input} />
    </label>
  );
}
