import type { FileVerdict, Freshness } from '../../../shared/dashboard/builds.ts';
import type { Call } from '../../base/call.ts';
import { listProjectFiles, MAX_SCANNED_FILES } from './project-files.ts';
import { verdictOf, type Evidence } from './verdicts.ts';

const LAYOUTS_WAIT_MS = 8000;

/** What is known of an app's build at one moment. Saves from before `since` are nobody's question. */
export type BuildState = Omit<Evidence, 'layouts'> & { since: number };

/** Compares the files on disk with what an app was seen to load. `read` is asked again after each wait. */
export async function assess(root: string, read: () => BuildState, call: Call): Promise<Freshness> {
  const project = await listProjectFiles(root);
  const { run, previous, since, isMetroWatching } = read();
  const saves = [...new Set([...run.files, ...project.files])]
    .map((file) => ({ file, savedAt: run.savedAt(file) }))
    .filter(({ savedAt }) => savedAt > since);
  const needsLayouts = !isMetroWatching && saves.some(({ savedAt }) => savedAt <= run.loadedAt);
  const [before, now] = needsLayouts
    ? ((await call.within(LAYOUTS_WAIT_MS, Promise.all([previous?.layout, run.layout]))) ?? [])
    : [];
  const evidence = { ...read(), run, previous, layouts: { before, now } };
  const files = saves
    .map(({ file, savedAt }) => verdictOf(file, savedAt, evidence))
    .sort((a, b) => b.savedAt - a.savedAt);
  const has = (...states: FileVerdict['state'][]) => files.some((file) => states.includes(file.state));
  const isBehind = evidence.error !== undefined || has('failed', 'missed');
  const isUnsure = evidence.silence !== undefined || run.isOfUnknownServer || has('pending', 'unknown');
  return {
    isCurrent: isBehind ? false : isUnsure ? undefined : true,
    error: evidence.error,
    files,
    notes: project.isComplete
      ? []
      : [`Of the files outside the bundle, only the first ${MAX_SCANNED_FILES} were looked at.`],
  };
}
