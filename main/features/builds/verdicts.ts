import type { BuildError, FileVerdict } from '../../../shared/dashboard/builds.ts';
import { quote } from '../../base/text.ts';
import { errorPlace } from './build-error.ts';
import type { BundleLayout } from './bundle-layout.ts';
import { isConfiguration, rebuildAdvice } from './project-files.ts';
import { NOTICE_GRACE_MS, type Run, type Update } from './run.ts';

export interface Evidence {
  run: Run;
  previous?: Run;
  error?: BuildError;
  /** When the build that gave `error` began. It says nothing of a later save. */
  errorAt: number;
  /** Why the app cannot be heard, when it cannot. */
  silence?: string;
  isReloading: boolean;
  /** Its JS thread does not answer, and so cannot take an update either. */
  isBusy: boolean;
  /** This Metro has been seen to react to a save. */
  isMetroWatching: boolean;
  /** The bundles of the run before and of this one, where they could be read. */
  layouts: { before?: BundleLayout; now?: BundleLayout };
  /** When this Metro was first seen. */
  metroSince: number;
}

type Verdict = [state: FileVerdict['state'], reason: string, mayStillArrive?: true];

const PHONE_CONFIG = 'appglass.phone.mjs';
const UNSEEN: Verdict = ['unknown', 'Appglass was not following updates at the time; reload_app makes sure'];
const NOT_WATCHING = 'Metro is not watching files when CI is set; restart it without';

function reloadCause(update?: Update): string {
  if (update?.outcome !== 'reloading' && update?.outcome !== 'applying') return '';
  return /cycle/i.test(update.detail ?? '')
    ? ' (it is in an import cycle)'
    : ' (no component boundary could take it, so state was lost)';
}

function judgeUpdate({ outcome, notRun, detail }: Update, file: string, { isReloading, silence }: Evidence): Verdict {
  if (outcome === 'applied')
    return ['applied', `applied by Fast Refresh${notRun.includes(file) ? '; the app has not run this file yet' : ''}`];
  if (outcome === 'threw')
    return ['failed', `compiled, but the update threw ${quote(detail ?? '')}, so the old code still runs`];
  if (outcome === 'unseen') return UNSEEN;
  if (outcome === 'held')
    return ['missed', 'not picked up: Fast Refresh is switched off in the dev menu; reload_app loads it'];
  if (silence && !isReloading) return ['unknown', `reached the app, which then went silent: ${silence}`];
  return ['pending', outcome === 'reloading' || isReloading ? 'is being applied by a full reload' : 'is being applied'];
}

/** A Metro that does not watch files serves the old code to a reload too. */
function reloadBrought(file: string, savedAt: number, { run, previous, layouts, isMetroWatching }: Evidence): boolean {
  if (isMetroWatching) return true;
  const [before, now] = [layouts.before?.get(file), layouts.now?.get(file)];
  const isComparable = before && now && previous && savedAt > previous.loadedAt;
  return isComparable ? before.hash !== now.hash : run.builtAt + 1000 > savedAt;
}

/** An edit from before this run began is in it, if Metro had noticed the edit. */
function judgeLoaded(file: string, savedAt: number, evidence: Evidence): Verdict {
  const updates =
    evidence.previous?.updatesAfter(savedAt).filter(({ isInitial, outcome }) => !isInitial && outcome !== 'unseen') ??
    [];
  if (!updates.length && !reloadBrought(file, savedAt, evidence))
    return ['unknown', `the reload was not seen to bring new code. If the edit changed code: ${NOT_WATCHING}`];
  return ['applied', `applied by a full reload${reloadCause(updates.findLast(({ files }) => files.includes(file)))}`];
}

function judge(file: string, savedAt: number, evidence: Evidence): Verdict {
  const { run, silence, isReloading, metroSince } = evidence;
  const later = run.updatesAfter(savedAt);
  const error = evidence.errorAt >= Math.floor(savedAt) ? evidence.error : undefined;
  if (error?.file === file) return ['failed', `failed to compile: ${errorPlace(error)}`];
  const carrier = later.findLast(({ files }) => files.includes(file));
  if (carrier) return judgeUpdate(carrier, file, evidence);
  if (!run.files.has(file)) {
    if (file === PHONE_CONFIG)
      return savedAt > run.loadedAt
        ? ['missed', 'not picked up: a virtual phone reads it at the next reload_app']
        : ['applied', 'saved before this run began, which is when a virtual phone reads it'];
    const advice = rebuildAdvice(file);
    if (advice)
      return savedAt > run.loadedAt || (savedAt > metroSince && isConfiguration(file))
        ? ['missed', `not picked up: ${advice}`]
        : ['unused', `not in the bundle; ${advice}`];
    return ['unused', 'not picked up: no code in the bundle imports it (types alone do not count)'];
  }
  if (savedAt <= run.loadedAt) return judgeLoaded(file, savedAt, evidence);
  if (later.some(({ outcome }) => outcome === 'compiling') && !silence) return ['pending', 'is being compiled'];
  const isFresh = Date.now() - savedAt < NOTICE_GRACE_MS;
  // A save from after Metro went away cannot have arrived unseen.
  const isInGap = savedAt < (run.cutOffAt ?? Infinity) && later.some(({ outcome }) => outcome === 'unseen');
  if (error && !isInGap) return ['missed', `not picked up: the build error in ${errorPlace(error)} holds it back`];
  if (isReloading) return ['pending', 'the app is reloading'];
  if (isInGap) return isFresh && !silence ? ['pending', 'Metro may not have reacted yet'] : UNSEEN;
  if (run.isCutOff) return ['missed', 'not picked up: Metro restarted or lost track of the app; reload_app loads it'];
  if (silence) return ['unknown', `not known: ${silence}`];
  // An update that leaves the file out may be for another save. Only when no second one follows did Metro find nothing new.
  const isSame = !isFresh && later.some(({ isInitial, outcome }) => !isInitial && outcome === 'applied');
  if (isSame) return ['applied', 'saved with the code that the app already runs'];
  if (run.watchedSince === undefined || savedAt < run.watchedSince - NOTICE_GRACE_MS)
    return ['unknown', 'saved before Appglass could follow updates; reload_app makes sure'];
  if (evidence.isBusy) return ['pending', "has not arrived: the app's JS thread is busy or paused"];
  return isFresh
    ? ['pending', 'Metro has not reacted yet']
    : ['missed', `not picked up: Metro has sent no update. ${NOT_WATCHING}`, true];
}

/** Says what became of a file's newest save, from what the app and Metro were seen to do. */
export function verdictOf(file: string, savedAt: number, evidence: Evidence): FileVerdict {
  const [state, reason, mayStillArrive] = judge(file, savedAt, evidence);
  return { file, savedAt, state, reason, mayStillArrive };
}
