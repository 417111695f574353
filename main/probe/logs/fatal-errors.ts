import { FATAL_TOPIC, type FatalApi } from '../../../shared/probe/logbox.ts';
import type { ProbeContext } from '../context.ts';
import { quietly } from '../quietly.ts';

interface ExceptionsManager {
  handleException: (error: unknown, isFatal: boolean) => void;
}

const MAX_MESSAGE_CHARS = 20_000;
const ENTRY_MODULE_ID = 0;

const messageOf = (error: unknown) =>
  String(error instanceof Error ? error.message : error).slice(0, MAX_MESSAGE_CHARS);

/** The console shows a fatal error like any other, and LogBox calls one that an error boundary caught fatal too. */
export function watchFatalErrors(context: ProbeContext): FatalApi {
  let isWatching = false;

  function watch(): void {
    const manager = context.modules.defaultOf<ExceptionsManager>('Libraries/Core/ExceptionsManager.js');
    if (isWatching || !manager) return;
    isWatching = true;
    context.hooks.wrap(manager, 'handleException', (handleException) => (...args) => {
      handleException.apply(manager, args);
      const [error, isFatal] = args;
      if (isFatal) quietly(() => context.report(FATAL_TOPIC, messageOf(error)));
    });
  }

  context.whileBooting(watch);
  context.whenBooted(watch);
  return {
    startUpError() {
      const error = context.modules.byId(ENTRY_MODULE_ID)?.error;
      return error ? messageOf(error) : undefined;
    },
  };
}
