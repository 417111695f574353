import { FATAL_TOPIC, type FatalApi, type StartUpError } from '../../../shared/probe/logbox.ts';
import { clearTimer, setTimer, uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { isOwnModule } from '../modules.ts';
import { quietly } from '../quietly.ts';
import { nameOf } from '../react/fiber.ts';
import { observeLogBox } from './logbox.ts';

interface ExceptionsManager {
  handleException: (error: unknown, isFatal: boolean) => void;
}

const MAX_MESSAGE_CHARS = 20_000;
const ENTRY_MODULE_ID = 0;
/** A router renders its layout first, and loads the first screen's file a commit or two later. */
const QUIET_MS = 25;
const MAX_WAIT_MS = 400;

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

  function untilQuiet(): Promise<void> {
    const deadline = uptimeMs() + MAX_WAIT_MS;
    return new Promise((resolve) => {
      const finish = () => {
        stop();
        resolve();
      };
      let timer = setTimer(finish, QUIET_MS);
      const stop = context.react.commits.add(() => {
        if (uptimeMs() > deadline) return;
        clearTimer(timer);
        timer = setTimer(finish, QUIET_MS);
      });
    });
  }

  /** An error that no boundary catches takes the app's whole tree away. The red box has a tree of its own. */
  function isMounted(): boolean {
    const { react } = context;
    return react
      .roots()
      .some(
        (root) =>
          root.child && !react.find(root, ({ type }) => /^_?LogBoxInspectorContainer$/.test(nameOf(type) ?? '')),
      );
  }

  /** What is left of errors that the hook came too late for. */
  function findTraces(): StartUpError[] {
    const { modules } = context;
    const found: StartUpError[] = [];
    const entry = modules.byId(ENTRY_MODULE_ID);
    modules.each((file, module) => {
      if (module.error && (module === entry || isOwnModule(file)))
        found.push({ message: messageOf(module.error), needsLog: module !== entry });
    });
    observeLogBox(modules)?.logs.forEach(({ level, isComponentError, message }) => {
      if (level === 'fatal' && (!isComponentError || !isMounted()))
        found.push({ message: messageOf(message.content), needsLog: true });
    });
    return found;
  }

  context.whileBooting(watch);
  context.whenBooted(watch);
  return { startUpErrors: () => untilQuiet().then(findTraces) };
}
