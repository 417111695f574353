/** The probe asks to be woken after this many milliseconds. It does so only in an app whose timers may be fake. */
export const WAKE_TOPIC = 'wake';

export type TimersApi = {
  /** Runs the probe's timers whose time has come. */
  wake(): void;
};
