import { CircleCheck, CirclePause, CircleX, Eye, Hand, LoaderCircle, Square } from 'lucide-react';
import type { Caller } from '../../../shared/timeline/call.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { estimateTokens } from '../../../shared/usage.ts';
import { formatCount } from '../../components/format.ts';
import { IconButton } from '../../components/icon-button.tsx';
import { useEngine, useIsTrace } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';

type CallEntry = Entry<'call'>;

export interface CallerLook {
  name: string;
  colour: string;
}

const COLOURS = ['--violet', '--info', '--accent', '--success', '--danger'];

/** A name and a colour for each caller, in order of arrival. Two agents of one name are numbered. */
export function looksOf(calls: CallEntry[]): Map<string, CallerLook> {
  const callers = new Map<string, Caller>(calls.map(({ caller }) => [caller.id, caller]));
  const namesakes = new Map<string, number>();
  let agents = 0;
  return new Map(
    [...callers].map(([id, { name, role }]) => {
      if (role === 'developer') return [id, { name: 'You', colour: 'var(--warning)' }];
      const number = (namesakes.get(name) ?? 0) + 1;
      namesakes.set(name, number);
      return [
        id,
        { name: number > 1 ? `${name} ${number}` : name, colour: `var(${COLOURS[agents++ % COLOURS.length]})` },
      ];
    }),
  );
}

export const tokensOf = ({ result = '', notes = [] }: CallEntry): string =>
  `${formatCount(estimateTokens(result + notes.join('')))} tokens`;

function lookOfStatus({ status, held, effect, caller }: CallEntry) {
  if (held) return { Icon: CirclePause, label: 'held', className: 'warning' };
  if (status === 'running') return { Icon: LoaderCircle, label: 'running', className: 'accent spin' };
  if (status === 'failed') return { Icon: CircleX, label: 'failed', className: 'danger' };
  if (effect === 'read') return { Icon: Eye, label: 'read', className: 'muted' };
  return caller.role === 'developer'
    ? { Icon: Hand, label: 'done', className: 'warning' }
    : { Icon: CircleCheck, label: 'done', className: 'success' };
}

export function StatusIcon({ call }: { call: CallEntry }) {
  const { Icon, label, className } = lookOfStatus(call);
  return <Icon size={16} className={className} role="img" aria-label={label} />;
}

export function CancelButton({ call: { id, status } }: { call: CallEntry }) {
  const { link } = useEngine();
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const isTrace = useIsTrace();
  return (
    status === 'running' &&
    !isTrace && (
      <IconButton
        icon={Square}
        label="Cancel this call"
        onClick={() => attempt(() => link.request('calls.cancel', { id }))}
      />
    )
  );
}
