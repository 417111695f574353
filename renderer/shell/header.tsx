import { IconButton } from '../components/icon-button.tsx';
import { useEngineState } from '../engine/context.tsx';
import type { Command, Commands } from './commands.ts';
import { shortcutLabel } from './shortcuts.ts';

const hintOf = ({ title, shortcut }: Command) => (shortcut ? `${title} (${shortcutLabel(shortcut)})` : title);

export function CommandButton({ command }: { command: Command }) {
  const { icon, title, isOn, isDisabled, run } = command;
  return (
    <IconButton
      icon={icon}
      label={title}
      title={hintOf(command)}
      aria-pressed={isOn}
      disabled={isDisabled}
      onClick={run}
    />
  );
}

export function Header({ title, commands }: { title: string; commands: Commands }) {
  const { pause, readOnly, palette } = commands;
  const isPaused = useEngineState(({ control }) => control.paused);
  return (
    <header className="top-bar">
      <h1 className="grow">{title}</h1>
      <button type="button" className="button palette-button" onClick={palette.run}>
        <palette.icon size={13} aria-hidden />
        <span className="grow">Commands</span>
        <kbd aria-hidden>{shortcutLabel(palette.shortcut ?? '')}</kbd>
      </button>
      <span className="icon-group">
        {(['note', 'record', 'exportTrace', 'openTrace'] as const).map((name) => (
          <CommandButton key={name} command={commands[name]} />
        ))}
      </span>
      <button
        type="button"
        className="button"
        title="Refuse every agent call that would change something"
        aria-pressed={readOnly.isOn}
        disabled={readOnly.isDisabled}
        onClick={readOnly.run}
      >
        <readOnly.icon size={14} aria-hidden /> {readOnly.title}
      </button>
      <button
        type="button"
        className={`button pause-button ${isPaused ? 'primary' : ''}`}
        title={hintOf(pause)}
        disabled={pause.isDisabled}
        onClick={pause.run}
      >
        <pause.icon size={14} aria-hidden /> {pause.title}
      </button>
    </header>
  );
}
