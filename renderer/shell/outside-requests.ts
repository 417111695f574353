import { useEffect, useEffectEvent } from 'react';
import type { DesktopCommand } from '../../shared/desktop.ts';
import { TRACE_PARAMETER } from '../../shared/trace.ts';
import { useEngine, useEngineState } from '../engine/context.tsx';
import { desktop } from '../engine/desktop.ts';
import { closeTrace, openTracePath } from '../engine/traces.ts';
import { useAttempt } from '../engine/use-attempt.ts';
import type { Commands } from './commands.ts';

/** Obeys the page's own address, and the desktop app's menus and notifications. */
export function useOutsideRequests(commands: Commands): void {
  const engine = useEngine();
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const hasConnected = useEngineState(({ hello }) => hello !== undefined);
  const obey = useEffectEvent((command: DesktopCommand) => {
    if (command.name === 'open-trace') attempt(() => openTracePath(engine, command.file));
    else if (command.name === 'show') {
      // An entry is one of the running engine's.
      if (command.entry && engine.store.getState().trace) closeTrace(engine);
      engine.store.setState({ panel: command.panel, ...(command.entry && { selectedEntry: command.entry }) });
    } else if (!commands[command.name].isDisabled) commands[command.name].run();
  });
  useEffect(() => {
    if (!hasConnected) return undefined;
    const file = new URLSearchParams(location.search).get(TRACE_PARAMETER);
    if (file) obey({ name: 'open-trace', file });
    return desktop?.onCommand((command) => obey(command));
  }, [hasConnected]);
}
