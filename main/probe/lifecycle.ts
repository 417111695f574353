import { NOTICE_GLOBAL } from '../../shared/notice.ts';
import type { LiveApi } from '../../shared/probe/api.ts';
import type { AppFacts, Greeting, LifecycleApi } from '../../shared/probe/lifecycle.ts';
import { clearTimer, now, setTimer, uptimeMs } from './builtins.ts';
import { hasDevTools } from './logs/console.ts';
import { appGlobal, type ProbeContext } from './context.ts';
import { pageHasContent, watchDocument } from './web/dom.ts';

interface PlatformConstants {
  Release: string;
  systemName: string;
  reactNativeVersion: { major: number; minor: number; patch: number };
}

/** iOS keeps nothing below this level. */
const INFO_LEVEL = 1;
const READABLE = /Text|Image/;
const WORDLESS = /ProgressBar|ActivityIndicator|Switch|WebView|Map|Video|Camera|Svg|Skia|Lottie/i;
/** A spinner usually gives way to the screen that the caller wants to see. */
const WORDLESS_PATIENCE_MS = 1500;

function engineName(): Greeting['engine'] {
  const hermes = appGlobal.HermesInternal as { getRuntimeProperties?(): Record<string, unknown> } | undefined;
  if (!hermes) return 'other';
  return hermes.getRuntimeProperties?.()['Static Hermes'] ? 'hermes-v1' : 'hermes';
}

export function createLifecycle(context: ProbeContext, runId: string): LifecycleApi & Pick<LiveApi, 'release'> {
  const { modules, react } = context;
  const released = new Set<string>();

  function facts(): AppFacts {
    const {
      Release,
      systemName,
      reactNativeVersion: version,
    } = modules.nativeConstants<PlatformConstants>('PlatformConstants');
    if (!version) return typeof document === 'undefined' ? {} : { platform: 'web' };
    return {
      platform: Release && !systemName ? 'android' : 'ios',
      reactNativeVersion: `${version.major}.${version.minor}.${version.patch}`,
      bundleUrl: modules.nativeConstants<{ scriptURL: string }>('SourceCode').scriptURL,
    };
  }

  const shows = (views: RegExp) =>
    react.roots().some((root) => react.find(root, (fiber) => typeof fiber.type === 'string' && views.test(fiber.type)));

  return {
    greet: () => ({ runId, time: now(), engine: engineName() }),
    echo(topic) {
      context.report(topic, null);
      return { hasDevTools: hasDevTools() };
    },
    hold(topic, maxMs) {
      const untilMs = uptimeMs() + maxMs;
      context.report(topic, null);
      while (!released.delete(topic) && uptimeMs() < untilMs);
    },
    release: (topic) => void released.add(topic),
    leave: () => context.hooks.takeOut(),
    booted: () => new Promise<void>((resolve) => context.whenBooted(resolve)).then(facts),
    rendered: () =>
      new Promise((resolve) => {
        const isPage = typeof document !== 'undefined';
        let patience: number | undefined;
        const finish = () => {
          stop();
          stopWatching?.();
          clearTimer(patience);
          resolve();
        };
        const check = () => {
          if (isPage ? pageHasContent(react) : shows(READABLE)) finish();
          else if (!isPage && shows(WORDLESS)) patience ??= setTimer(finish, WORDLESS_PATIENCE_MS);
        };
        const stop = react.commits.add(check);
        const stopWatching = isPage ? context.hooks.add(() => watchDocument(check)) : undefined;
        check();
      }),
    readNotice() {
      const notice = appGlobal[NOTICE_GLOBAL];
      return typeof notice === 'string' ? notice : undefined;
    },
    markDeviceLog: (text) =>
      (appGlobal.nativeLoggingHook as ((text: string, level: number) => void) | undefined)?.(text, INFO_LEVEL),
  };
}
