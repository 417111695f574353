/** The global that holds the probe, and the binding that it reports through. */
export const PROBE_GLOBAL = '__APPGLASS__';
export const PROBE_BINDING = '__appglassReport';

export interface Thrown {
  message: string;
  stack?: string;
}

export type Settled = { value?: unknown } | { error: Thrown };

/** Hermes ignores `awaitPromise`, so a promise answers `pending` and its outcome follows as a `settled` report. */
export type ProbeReply = Settled | { pending: true };

/** An unprompted message from the probe. */
export interface ProbeReport {
  topic: string;
  data: unknown;
}
