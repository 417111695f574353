import type { InputHTMLAttributes } from 'react';

export const Problem = ({ text }: { text?: string | false }) =>
  text && (
    <p className="problem" role="alert">
      {text}
    </p>
  );

export function Field({ label, className = '', ...input }: { label: string } & InputHTMLAttributes<HTMLInputElement>) {
  return (
    <label className="label">
      <span>{label}</span>
      <input className={`field ${className}`} autoComplete="off" spellCheck={false} {...input} />
    </label>
  );
}
