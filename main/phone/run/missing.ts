import { NOTICE_BINDING, NOTICE_GLOBAL } from '../../../shared/notice.ts';
import { noop, type NativeModule } from '../modules/host.ts';
import type { JsContext } from './js-context.ts';

/** Modules that libraries merely look for, and that a development build for Android often lacks as well. */
const OPTIONAL =
  /^(RedBox|ReactDevTools\w+|LinkingManager|ModalManager|FrameRateLogger|KeyboardObserver|SettingsManager|AccessibilityManager|ActionSheetManager|AlertManager|PushNotificationManager|NativeAnimatedTurboModule|Native\w+Cxx|HeadlessJsTaskSupport|DevSplitBundleLoader|SegmentFetcher|JSCHeapCapture|Timing|UIManager|BugReporting|PlatformLocalStorage|RNC_AsyncSQLiteDBStorage|RNEdgeToEdge|ExpoGo|ExpoUpdates|ExpoFontUtils|ExpoObserve|ExpoModulesCore\w*|NativeModulesProxy|NativeUnimoduleProxy|EXDevLauncher|ExpoDevLauncher|ExpoDevMenu|ExponentConstants|ExponentKernel|ExpoDomWebViewModule|RNVectorIcons\w*|VectorIcons|ExpoAppMetrics|\$\$typeof|__\w+|then|toJSON)$/;
/** The callers that throw when a module is absent, which would stop the app at an import. */
const INSISTS = /^\s*at (getEnforcing|requireNativeModule) /m;
/** An Expo module's constants are members too. Those must be undefined, not a function that passes for true. */
const EXPO_METHOD =
  /^(get|set|add|remove|create|start|stop|open|close|load|install|configure|register|request)[A-Z]|(Async|Sync)$/;
const NAMED_IN_NOTICE = 6;

/** What the app asked for and the phone lacks, which debuggers are told as the app's notice. */
export class Missing {
  readonly #names = new Set<string>();
  readonly #hollow = new Map<string, NativeModule>();

  constructor(private readonly js: JsContext) {
    this.#announce();
  }

  /** Absent, as on a device. Only a caller that cannot do without it gets a module, in which every call fails. */
  module(name: string, kind: 'turbo' | 'expo'): NativeModule | undefined {
    // Expo asks for ExpoGo insistently, and catches the failure to learn that it is not in Expo Go.
    if (OPTIONAL.test(name)) return undefined;
    const isRequired = INSISTS.test(new Error().stack ?? '');
    // A name in lower case is some tool feeling the registry for a method.
    if (!isRequired && !/^[A-Z]/.test(name)) return undefined;
    if (!isRequired) return void this.note(name);
    const module = this.#hollow.get(name) ?? this.hollow(name, kind);
    this.#hollow.set(name, module);
    this.note(name);
    return module;
  }

  /** A module that is named as missing once something in it is called. */
  hollow(name: string, kind: 'turbo' | 'expo'): NativeModule {
    const { js } = this;
    const refusal = (member: string) => {
      this.note(name);
      return new js.global.Error(
        `${name}.${member} needs native code, which the virtual phone lacks. Give ${name} a stand-in in appglass.phone.mjs.`,
      );
    };
    const harmless = {
      getConstants: () => js.copy({}),
      addListener: () => ({ remove: noop }),
      removeListeners: noop,
      removeAllListeners: noop,
    };
    return new Proxy<NativeModule>(harmless, {
      get(members, member) {
        if (typeof member !== 'string' || member in members) return members[member as string];
        const isClass = /^[A-Z]\w*[a-z]/.test(member);
        if (OPTIONAL.test(member) || (kind === 'expo' && !isClass && !EXPO_METHOD.test(member))) return undefined;
        return (members[member] = function () {
          if (member.endsWith('Async')) return js.global.Promise.reject(refusal(member));
          throw refusal(member);
        });
      },
    });
  }

  note(name: string): void {
    if (this.#names.has(name)) return;
    this.#names.add(name);
    this.js.log('I', 'VirtualPhone', `lacks ${name}`);
    this.#announce();
  }

  #announce(): void {
    const names = [...this.#names];
    const more =
      names.length > NAMED_IN_NOTICE ? ` and ${names.length - NAMED_IN_NOTICE} more (logcat tag VirtualPhone)` : '';
    const notice = names.length
      ? `virtual phone; lacks native ${names.slice(0, NAMED_IN_NOTICE).join(', ')}${more}`
      : 'virtual phone';
    Object.defineProperty(this.js.global, NOTICE_GLOBAL, { value: notice, configurable: true });
    (this.js.global[NOTICE_BINDING] as ((text: string) => void) | undefined)?.(notice);
  }
}
