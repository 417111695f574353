/** The fields that Metro gives an error, over HTTP and over its hot socket alike. */
export interface MetroError {
  type?: string;
  message?: string;
  filename?: string;
  lineNumber?: number;
  column?: number;
  originModulePath?: string;
}

/**
 * `held`: Fast Refresh is switched off. `failed`: it did not compile. `threw`: the new code threw as it loaded.
 * `unseen`: the probe's hooks were out. Such an update with no files marks the moment that they went back in.
 */
export type UpdateOutcome = 'compiling' | 'applying' | 'applied' | 'reloading' | 'held' | 'failed' | 'threw' | 'unseen';

/** One hot update, as the app saw it. */
export interface HotUpdate {
  id: number;
  /** How long ago Metro began it. An age, because the device's clock is not ours. */
  ageMs: number;
  /** Sent when the app registered, and not for an edit. */
  isInitial: boolean;
  outcome: UpdateOutcome;
  files: string[];
  /** The files among them that the app has not run yet. */
  notRun: string[];
  /** Why it reloads, or what was thrown. */
  detail?: string;
  error?: MetroError;
  /** After unseen updates, which may have brought new ones: all of the project's own files that the app has. */
  bundled?: string[];
}

export interface RunningBundle {
  url?: string;
  /** How long ago the bundle began to run. */
  ageMs: number;
  /** For how long hot updates have been observed; absent when they cannot be. */
  watchedMs?: number;
  /** The project's own files in it, relative to the project's root. */
  files: string[];
  /** The app's hot socket has closed, and never opens again. */
  isCutOff: boolean;
  updates: HotUpdate[];
}

export const UPDATE_TOPIC = 'hot-update';
export const CUT_OFF_TOPIC = 'hot-cut-off';

export type BundleApi = {
  /** Undefined when Metro did not bundle this app. */
  readBundle(): RunningBundle | undefined;
};
