import {
  CUT_OFF_TOPIC,
  UPDATE_TOPIC,
  type BundleApi,
  type HotUpdate,
  type MetroError,
  type UpdateOutcome,
} from '../../../shared/probe/builds.ts';
import { now, uptimeMs } from '../builtins.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { isOwnModule } from '../modules.ts';
import { describeThrown } from '../preview.ts';
import { quietly } from '../quietly.ts';

interface HotClient {
  _state?: string;
  emit(this: HotClient, event: string, body?: unknown): unknown;
  enable(this: HotClient): unknown;
  isEnabled(): boolean;
}

interface RefreshRuntime {
  performReactRefresh(): unknown;
  performFullRefresh(reason: string): unknown;
}

type UpdateBody = Record<'added' | 'modified', { module: [id: number, code: string]; sourceURL?: string }[]>;
type Update = Omit<HotUpdate, 'ageMs'> & { startedAt: number };

const KEPT_UPDATES = 200;
const MAX_ERROR_CHARS = 10_000;
const OUT_OF_SYNC = /^(Graph|Revision)NotFoundError$/;

/** A module that is new to the app names itself only in its last line. */
const nameInCode = (code: string) =>
  /^\},[^,]+,.*?[\]}],"(.+?)",/m.exec(code.slice(code.lastIndexOf('\n},')))?.[1] ?? '';

function bundleUrl({ modules }: ProbeContext): string | undefined {
  return typeof document === 'undefined'
    ? modules.nativeConstants<{ scriptURL: string }>('SourceCode').scriptURL
    : document.querySelector<HTMLScriptElement>('script[src*=".bundle"]')?.src;
}

/** Follows each hot update from inside the app, which is the only place that knows what became of it. */
export function watchHotUpdates(
  context: ProbeContext,
  willReplace: (files: string[]) => void,
  willLoad: (urls: string[]) => void,
): BundleApi {
  const { modules, react, hooks } = context;
  const updates: Update[] = [];
  let watchedSince: number | undefined;
  let lastClient: HotClient | undefined;
  let isCutOff = false;
  let count = 0;

  const toReport = ({ startedAt, ...update }: Update): HotUpdate => ({ ...update, ageMs: uptimeMs() - startedAt });

  function begin(outcome: UpdateOutcome, isInitial: boolean): Update {
    const update = { id: ++count, startedAt: uptimeMs(), isInitial, outcome, files: [], notRun: [] };
    if (updates.push(update) > KEPT_UPDATES) updates.shift();
    return update;
  }

  function advance(from: UpdateOutcome, outcome: UpdateOutcome, fields: Partial<Update> = {}): void {
    for (const update of updates)
      if (update.outcome === from) context.report(UPDATE_TOPIC, toReport(Object.assign(update, fields, { outcome })));
  }

  function describe({ added, modified }: UpdateBody): Pick<Update, 'files' | 'notRun'> & { reruns: boolean } {
    const named = (list: UpdateBody['added']) =>
      list.map(({ module: [id, code] }) => ({
        file: (modules.byId(id)?.verboseName ?? nameInCode(code)).replace(/\\/g, '/'),
        hasRun: modules.byId(id)?.isInitialized === true,
      }));
    const changed = named(modified);
    return {
      files: named(added)
        .concat(changed)
        .map(({ file }) => file)
        .filter(Boolean),
      notRun: changed.filter(({ hasRun }) => !hasRun).map(({ file }) => file),
      reruns: changed.some(({ hasRun }) => hasRun),
    };
  }

  /** Metro's loader hands a module's error to `reportFatalError` where there is one, and throws it elsewhere. */
  function inject(run: () => unknown): unknown {
    const errors = appGlobal.ErrorUtils as { reportFatalError: (error: unknown) => void } | undefined;
    const report = errors?.reportFatalError;
    const threw = (error: unknown) => advance('applying', 'threw', { detail: describeThrown(error).message });
    if (errors)
      errors.reportFatalError = (error) => {
        threw(error);
        report?.call(errors, error);
      };
    try {
      return run();
    } catch (error) {
      threw(error);
      throw error;
    } finally {
      if (errors && report) errors.reportFatalError = report;
    }
  }

  function ownFiles(): string[] {
    const files: string[] = [];
    modules.each((name) => isOwnModule(name) && files.push(name));
    return files;
  }

  function cutOff(): void {
    isCutOff = true;
    context.report(CUT_OFF_TOPIC, null);
  }

  function observe(client: HotClient, event: string, body?: unknown): void {
    lastClient = client;
    if (event === 'close') cutOff();
    if (event === 'update-start') {
      const isInitial = (body as { isInitialUpdate?: boolean } | undefined)?.isInitialUpdate === true;
      begin('compiling', isInitial);
      advance('compiling', 'compiling');
    }
    if (event === 'error') {
      const { type = '', message = '', filename, lineNumber, column, originModulePath } = body as MetroError;
      const error = {
        type,
        message: message.slice(0, MAX_ERROR_CHARS),
        filename,
        lineNumber,
        column,
        originModulePath,
      };
      if (OUT_OF_SYNC.test(type)) cutOff();
      advance('compiling', 'failed', OUT_OF_SYNC.test(type) ? {} : { error });
    }
    if (event === 'update') {
      const { reruns, ...names } = describe(body as UpdateBody);
      if (names.files.length) willReplace(names.files);
      // Only code that runs again is followed by a refresh or a reload.
      advance('compiling', names.files.length && !client.isEnabled() ? 'held' : reruns ? 'applying' : 'applied', names);
      const { added, modified } = body as UpdateBody;
      if (client.isEnabled()) willLoad(added.concat(modified).map(({ sourceURL = '' }) => sourceURL));
    }
  }

  function hook(): void {
    const client =
      watchedSince === undefined
        ? modules.defaultOf<{ prototype: HotClient }>('metro-runtime/src/modules/HMRClient.js')?.prototype
        : undefined;
    const refresh = modules.refreshRuntime<RefreshRuntime>();
    if (!client || !refresh) return;
    watchedSince = uptimeMs();
    hooks.wrap(
      client,
      'emit',
      (emit) =>
        function (this: HotClient, ...args) {
          // A message of a shape that we do not know must still reach the app.
          quietly(() => observe(this, ...args));
          return args[0] === 'update' ? inject(() => emit.apply(this, args)) : emit.apply(this, args);
        },
    );
    hooks.wrap(
      client,
      'enable',
      (enable) =>
        function (this: HotClient) {
          advance('held', 'applying');
          return inject(() => enable.call(this));
        },
    );
    hooks.wrap(refresh, 'performReactRefresh', (perform) => () => {
      try {
        return perform.call(refresh);
      } finally {
        advance('applying', 'applied');
      }
    });
    hooks.wrap(refresh, 'performFullRefresh', (perform) => (...args) => {
      advance('applying', 'reloading', { detail: args[0] });
      return perform.apply(refresh, args);
    });
    let wasOut = false;
    hooks.add(() => {
      if (wasOut) admitGap();
      return () => (wasOut = true);
    });
  }

  /** Any number of updates may have come while the hooks were out. One `unseen` update stands for them all. */
  function admitGap(): void {
    for (const unfinished of ['compiling', 'applying', 'held'] as const) advance(unfinished, 'unseen');
    willReplace([]);
    context.report(UPDATE_TOPIC, { ...toReport(begin('unseen', false)), bundled: ownFiles() });
    if (lastClient?._state === 'closed' && !isCutOff) cutOff();
  }

  // The hot client loads a moment after the bundle has run, and before the first render.
  context.whenBooted(hook);
  const stop = react.commits.add(() => {
    stop();
    hook();
  });

  return {
    readBundle() {
      const startedAt = appGlobal.__BUNDLE_START_TIME__;
      if (typeof startedAt !== 'number') return undefined;
      hook();
      // Metro's prelude reads the same clock.
      const ageMs = (appGlobal.nativePerformanceNow ? uptimeMs() : now()) - startedAt;
      return {
        url: bundleUrl(context),
        ageMs,
        watchedMs: watchedSince && uptimeMs() - watchedSince,
        files: ownFiles(),
        isCutOff,
        updates: updates.map(toReport),
      };
    },
  };
}
