import { FATAL_TOPIC } from '../../../shared/probe/logbox.ts';
import type { ProbeContext } from '../context.ts';
import { quietly } from '../quietly.ts';

interface ExceptionsManager {
  handleException: (error: unknown, isFatal: boolean) => void;
}

const MAX_MESSAGE_CHARS = 20_000;

/** The console shows a fatal error like any other, and LogBox calls one that an error boundary caught fatal too. */
export function watchFatalErrors(context: ProbeContext): void {
  let isWatching = false;

  function watch(): void {
    const manager = context.modules.defaultOf<ExceptionsManager>('Libraries/Core/ExceptionsManager.js');
    if (isWatching || !manager) return;
    isWatching = true;
    const { handleException } = manager;
    manager.handleException = (error, isFatal) => {
      handleException.call(manager, error, isFatal);
      const message = () => String(error instanceof Error ? error.message : error).slice(0, MAX_MESSAGE_CHARS);
      if (isFatal) quietly(() => context.report(FATAL_TOPIC, message()));
    };
  }

  context.whileBooting(watch);
  context.whenBooted(watch);
}
