import type { GlobalSummary } from '../../../shared/probe/stores.ts';
import { appGlobal } from '../context.ts';
import { shapeOf } from '../data.ts';
import { plainGlobal, storeKindOf } from './stores.ts';

/** What the language, React Native, Metro and browsers put there themselves. */
const BUILT_IN =
  /^(global(This)?|window|self|top|parent|frames|document|location|console|process|navigator|performance|alert|fetch|gc|print|atob|btoa|structuredClone|regeneratorRuntime|queueMicrotask|(set|clear)(Timeout|Interval|Immediate)|(request|cancel)(AnimationFrame|IdleCallback)|ErrorUtils|Hermes\w*Internal|originalConsole|globalEvalWithSourceUrl|native[A-Z]\w*|RN\$.*|\$.*|__[a-z]|REACT_NAVIGATION_DEVTOOLS|__(accept|notifyFastRefreshComplete|unstable_\w+|fetchSegment|react_navigation_\w+|EXTERNAL_INSPECTION__|SYSTRACE|registerSegment|requireCycleIgnorePatterns|loadBundleAsync|ReactRefresh|fb\w+|native\w+|turboModuleProxy|blobCollectorProvider|FUSEBOX\w+|METRO\w+|BUNDLE\w+|DEBUGGER\w+|TRACING\w+|NETWORK_REPORTER\w+|REACT_DEVTOOLS\w+))$/;
/** What tslib's UMD build leaves behind. */
const TSLIB =
  /^__(extends|assign|rest|decorate|param|esDecorate|runInitializers|propKey|setFunctionName|metadata|awaiter|generator|exportStar|createBinding|values|read|spread(Arrays?)?|await|async(Generator|Delegator|Values)|makeTemplateObject|import(Star|Default)|classPrivateField(Get|Set|In)|addDisposableResource|disposeResources|rewriteRelativeImportExtension)$/;
const OURS = /^__appglass/i;

export function listGlobals(): GlobalSummary[] {
  const found: GlobalSummary[] = [];
  for (const name of Object.keys(appGlobal)) {
    const value = plainGlobal(name);
    const isPlatformFunction =
      typeof value === 'function' &&
      (/^[A-Z]/.test(name) ||
        TSLIB.test(name) ||
        (typeof document !== 'undefined' && String(value).includes('[native code]')));
    if (value === undefined || value === null || OURS.test(name) || BUILT_IN.test(name) || isPlatformFunction) continue;
    const kind = storeKindOf(value);
    found.push({ name, what: kind ? `${kind} store` : shapeOf(value) });
  }
  return found;
}
