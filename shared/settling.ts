// The times that decide when an app counts as at rest, before an action and after it. The engine and the probe share them.

/** A touch that is held this long is a long press. It is React Native's default `delayLongPress`. */
export const LONG_PRESS_MS = 500;

// Before the input: waiting for the element.

/** How long an element may take to appear or be enabled, and the keyboard to make way for it. */
export const ELEMENT_PATIENCE_MS = 1000;
export const ELEMENT_POLL_MS = 250;
/** After this long, an element that still moves is touched at a point that it keeps covering. After twice as long it is refused. */
export const MOVING_PATIENCE_MS = 1500;
export const FOCUS_PATIENCE_MS = 2000;
/** A screen that changed this recently may still be changing. */
export const RECENT_CHANGE_MS = 35;

// After the input: waiting for its effect.

/** A screen that reads the same for this long is still. */
export const QUIET_MS = 40;
export const SETTLE_TIMEOUT_MS = 2500;
/** How much longer the app may take to say that it has settled, before it counts as frozen. */
export const SETTLE_ANSWER_GRACE_MS = 1500;
/** How long an input that the app's code does not see may take to show. */
export const EFFECT_PATIENCE_MS = 600;
export const KEYBOARD_CLOSES_MS = 1500;
export const RELOAD_PATIENCE_MS = 8000;
/** An element that has changed `LOOP_CHANGES` times over this long is a spinner or a clock, and no longer waited for. */
export const LOOP_MS = 600;
export const LOOP_CHANGES = 4;
/** Commits this close together are reported as one change. */
export const CHANGE_BATCH_MS = 25;
/** The probe's own deadline never comes once the app is in the background, where its timers stop. */
export const TIMER_GRACE_MS = 500;

// With no runtime to ask.

export const NATIVE_POLL_MS = 150;
/** uiautomator waits for this much stillness before it answers, so a read that took longer is of a still screen. */
export const NATIVE_IDLE_MS = 1000;
