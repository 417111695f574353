/** The global that holds the probe, and the binding that it reports through. */
export const PROBE_GLOBAL = '__APPGLASS__';
export const PROBE_BINDING = '__appglassReport';
/** The probe's name in stacks. */
export const PROBE_URL = 'appglass-probe';

export interface Thrown {
  message: string;
  stack?: string;
}

/** An evaluation waits for as long as the app is busy or paused, and cannot be called back. So the probe checks this before it acts. */
export interface CallTerms {
  runId: string;
  /** By the app's own uptime. */
  untilMs: number;
}

export type Settled = { value?: unknown } | { error: Thrown };

/** Hermes ignores `awaitPromise`, so a promise answers `pending`, and its outcome follows as a report under the call's id. */
export type Outcome = Settled | { pending: true } | { refused: 'too_late' | 'other_run' };

export type ProbeReply = Outcome & { uptimeMs: number };
