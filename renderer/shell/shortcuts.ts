import { useEffect, useEffectEvent } from 'react';
import { useEngine } from '../engine/context.tsx';
import type { Commands } from './commands.ts';
import { usePanels } from './panels.ts';

const IS_MAC = navigator.userAgent.includes('Mac');

export const shortcutLabel = (shortcut: string): string =>
  shortcut.toUpperCase().replace('MOD+', IS_MAC ? '⌘' : 'Ctrl ');

export function useShortcuts(commands: Commands): void {
  const { store } = useEngine();
  const { panels } = usePanels();
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.altKey || document.querySelector('dialog[open]')) return;
    const hasModifier = IS_MAC ? event.metaKey : event.ctrlKey;
    const isTyping =
      event.target instanceof Element && event.target.closest('input, textarea, select, [role=application]');
    if (!hasModifier && (isTyping || event.ctrlKey || event.metaKey)) return;
    const pressed = `${hasModifier ? 'mod+' : ''}${event.key.toLowerCase()}`;
    const command = Object.values(commands).find(({ shortcut, isDisabled }) => shortcut === pressed && !isDisabled);
    const panel = /^[1-9]$/.test(pressed) ? panels[Number(pressed) - 1] : undefined;
    if (command) command.run();
    else if (panel) store.setState({ panel: panel.id });
    else if (pressed === '/') document.querySelector<HTMLElement>('main input[type=search]')?.focus();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
