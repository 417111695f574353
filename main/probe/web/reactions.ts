import type { Reaction } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';
import { Listeners } from '../listeners.ts';
import { keyOf, lineOf } from './dom.ts';
import { controlKindOf, hasClickHandler, isDisabled, responderOf } from './kinds.ts';

const PLAIN_EVENTS: Record<string, Reaction['event']> = {
  input: 'change',
  focusin: 'focus',
  scroll: 'scroll',
  keydown: 'key',
  pointercancel: 'touch',
};
/** A click follows the finger's lifting in a task of its own, or never. */
const CLICK_WAIT_MS = 300;

/** Whether a click that reaches this control makes it act. */
function isPressed(control: Element): boolean {
  const responder = responderOf(control);
  if (!responder)
    return (
      !isDisabled(control) &&
      (hasClickHandler(control) || control.matches('a[href], summary, form button, form [type="submit"]'))
    );
  const { _config: config } = responder;
  return (
    Boolean(config.onPress) && !config.disabled && !responder._longPressDispatched && !responder._selectionTerminated
  );
}

/** Listens ahead of the page, and passively, to what the browser delivers. */
export function watchReactions({ activity, hooks }: ProbeContext): Listeners<Reaction> {
  const reactions = new Listeners<Reaction>();
  const emit = (event: Reaction['event'], line: Element[]) => reactions.emit({ event, keys: line.map(keyOf) });
  let endClickWait = () => {};

  function on(type: string, handle: (line: Element[], event: Event) => void): void {
    const guarded = new Listeners<Event>();
    guarded.add((event) => {
      const [target] = event.composedPath();
      handle(lineOf(target instanceof Element ? target : document.documentElement), event);
    });
    const listener = (event: Event) => guarded.emit(event);
    hooks.add(() => {
      addEventListener(type, listener, { capture: true, passive: true });
      return () => removeEventListener(type, listener, { capture: true });
    });
  }

  Object.entries(PLAIN_EVENTS).forEach(([type, event]) => on(type, (line) => emit(event, line)));
  on('pointerup', (line, event) => {
    emit('touch', line);
    const control = line.find(controlKindOf);
    if (control && responderOf(control)?._longPressDispatched) emit('onLongPress', lineOf(control));
    else if ((event as PointerEvent).isPrimary) endClickWait = activity.begin('the click', { maxMs: CLICK_WAIT_MS });
  });
  on('click', (line) => {
    const control = line.find(controlKindOf);
    // A label hands its click on to its field.
    emit('touch', line);
    if (control && isPressed(control)) emit('onPress', lineOf(control));
    endClickWait();
  });
  return reactions;
}
