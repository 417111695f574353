import { Check, Copy, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { IconButton } from './icon-button.tsx';

const CONFIRM_MS = 1500;
const ICONS = { idle: Copy, copied: Check, refused: X };

interface Props {
  text: string | (() => string | Promise<string>);
  label?: string;
  showLabel?: boolean;
}

export function CopyButton({ text, label = 'Copy', showLabel = false }: Props) {
  const [state, setState] = useState<keyof typeof ICONS>('idle');
  useEffect(() => {
    const timer = state === 'idle' ? undefined : setTimeout(() => setState('idle'), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [state]);
  const write = async () => navigator.clipboard.writeText(typeof text === 'string' ? text : await text());
  const copy = () =>
    void write().then(
      () => setState('copied'),
      () => setState('refused'),
    );
  const Icon = ICONS[state];
  if (!showLabel) return <IconButton icon={Icon} label={label} onClick={copy} />;
  return (
    <button type="button" className="button" onClick={copy}>
      <Icon size={14} aria-hidden /> {label}
    </button>
  );
}
