import { nameOf, TAG, type Fiber } from '../react/fiber.ts';
import type { ReactTree } from '../react/react-tree.ts';
import { keyOf, lineOf } from './dom.ts';
import { controlKindOf } from './kinds.ts';

function outermostControls(element: Element): Element[] {
  return controlKindOf(element)
    ? [element]
    : ([] as Element[]).concat(...Array.from(element.children, outermostControls));
}

function hostsOf(parent: Fiber, found: Element[]): Element[] {
  for (let child = parent.child; child; child = child.sibling)
    if (child.tag === TAG.hostComponent) found.push(child.stateNode as Element);
    else hostsOf(child, found);
  return found;
}

/** The controls that a component stands for: those inside it, or else the one around it, as for an icon. */
export function findControls(react: ReactTree, component: string, maxDepth: number): string[] {
  const keys = new Set<string>();
  const collect = (fiber: Fiber) => {
    if (fiber.tag === TAG.contextProvider || nameOf(fiber.type)?.toLowerCase() !== component.toLowerCase())
      return false;
    for (const host of hostsOf(fiber, [])) {
      const inside = outermostControls(host);
      const around = lineOf(host)
        .slice(0, maxDepth + 1)
        .filter(controlKindOf)
        .slice(0, 1);
      (inside.length ? inside : around).forEach((control) => keys.add(keyOf(control)));
    }
    return false;
  };
  react.roots().forEach((root) => react.find(root, collect));
  return Array.from(keys);
}

/** React tracks a field through its own `value` setter, and ignores an event for a value that it has seen there. */
export function writeText(field: Element, text: string): boolean {
  if (field instanceof HTMLSelectElement) {
    const option = Array.from(field.options).find(
      ({ label, value, disabled }) => !disabled && (label === text || value === text),
    );
    if (option) field.selectedIndex = option.index;
  } else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    Reflect.set(
      Object.getPrototypeOf(field) as object,
      'value',
      field.maxLength < 0 ? text : text.slice(0, field.maxLength),
      field,
    );
  } else {
    // Rich text editors keep a model of their own, which only a real edit updates.
    (field as HTMLElement).focus();
    getSelection()?.selectAllChildren(field);
    return document.execCommand(text ? 'insertText' : 'delete', false, text);
  }
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return true;
}
