import type { AppFacts, LifecycleApi } from '../../shared/probe/lifecycle.ts';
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

export function createLifecycle(context: ProbeContext): LifecycleApi {
  const { modules, react } = context;
  const runId = `${Date.now()}-${Math.random()}`;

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
    runId: () => runId,
    leave: () => context.hooks.takeOut(),
    drain: () => context.takeUnsent(),
    booted: () => new Promise<void>((resolve) => context.whenBooted(resolve)).then(facts),
    rendered: () =>
      new Promise((resolve) => {
        const isPage = typeof document !== 'undefined';
        let patience: number | undefined;
        const finish = () => {
          stop();
          stopWatching?.();
          clearTimeout(patience);
          resolve();
        };
        const check = () => {
          if (isPage ? pageHasContent(react) : shows(READABLE)) finish();
          else if (!isPage && shows(WORDLESS)) patience ??= setTimeout(finish, WORDLESS_PATIENCE_MS);
        };
        const stop = react.commits.add(check);
        const stopWatching = isPage ? context.hooks.add(() => watchDocument(check)) : undefined;
        check();
      }),
    markDeviceLog: (text) =>
      (appGlobal.nativeLoggingHook as ((text: string, level: number) => void) | undefined)?.(text, INFO_LEVEL),
  };
}
