export interface BuildError {
  type: string;
  message: string;
  file?: string;
  line?: number;
  /** One-based. */
  column?: number;
  codeFrame?: string;
}

/** What became of the newest edit of one file. */
export interface FileVerdict {
  file: string;
  savedAt: number;
  /** `unused`: it is no part of the running bundle. */
  state: 'applied' | 'pending' | 'failed' | 'missed' | 'unknown' | 'unused';
  /** How it was applied, or why it was not. */
  reason: string;
  /** Set on a save that counts as missed only because Metro has been silent so far. */
  mayStillArrive?: true;
}

export interface Freshness {
  /** Whether the app runs what is on disk; absent when that cannot be known. */
  isCurrent?: boolean;
  error?: BuildError;
  /** Newest first. */
  files: FileVerdict[];
  notes: string[];
}

export type BuildMethods = {
  'inspect.freshness'(params: { app: string }): Freshness;
};
