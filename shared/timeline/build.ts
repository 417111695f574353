export type BuildStatus =
  'loaded' | 'compiled' | 'Fast Refresh' | 'full reload' | 'build error' | 'threw' | 'not applied' | 'stale';

/** Something happened to the code that an app runs. */
export interface BuildEvent {
  status: BuildStatus;
  /** False when the app is left running something other than what is on disk. */
  ok: boolean;
  files?: string[];
  detail?: string;
}
