import type { Size } from '../../../shared/geometry.ts';
import { isControlKind, POINTER_EVENTS } from '../../../shared/screen.ts';
import type { Element } from './screen.ts';

/**
 * A picker is a button around one field that lets touches through, and a settings row one around such a switch. Marks
 * those fields and switches. A larger button, or one with more in it, is a backdrop around a form that is switched off.
 */
export function markPickers(elements: Element[], { width, height }: Size): Element[] {
  if (!elements.some(({ blockedBy }) => blockedBy === POINTER_EVENTS)) return elements;
  const byKey = new Map(elements.map((element) => [element.key, element]));
  const controlAround = ({ parent }: Element): Element | undefined => {
    const outer = byKey.get(parent ?? '');
    return !outer || isControlKind(outer.kind) ? outer : controlAround(outer);
  };
  const controls = elements.filter(({ kind }) => isControlKind(kind));
  const isAloneIn = (button: Element) => controls.filter((control) => controlAround(control) === button).length === 1;
  return elements.map((element) => {
    const passesTouches =
      element.blockedBy === POINTER_EVENTS && (element.kind === 'input' || element.kind === 'switch');
    const button = passesTouches ? controlAround(element) : undefined;
    const isPicker = button && button.frame.width * button.frame.height <= (width * height) / 2 && isAloneIn(button);
    return isPicker ? { ...element, tapsGoTo: button.ref } : element;
  });
}
