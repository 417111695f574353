// What a native view is to a user, and what it is called.
import type { ElementKind, PressHandler } from '../../../shared/screen.ts';
import { componentOf, TAG, type Fiber, type Props } from '../react/fiber.ts';
import { isScroller, type HostNode } from './host-tree.ts';
import { shortSource } from './naming.ts';

const HANDLERS: PressHandler[] = ['onPress', 'onLongPress', 'onPressIn', 'onPressOut'];
const SPINNER = /ProgressBar|ActivityIndicator/;
const NATIVE_CONTENT = /(WebView|Map|Video|Slider|Picker|Camera)/;
const ROLES = /^(tab|checkbox|radio|link|menuitem|combobox)$/;

export const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
export const isGestureButton = ({ name }: HostNode): boolean => name === 'RNGestureHandlerButton';

export function kindOf(node: HostNode): ElementKind | undefined {
  const { name, props } = node;
  if (isScroller(name)) return 'scroll';
  if (name !== 'RCTView' && /TextInput|TextView$/.test(name)) return 'input';
  if (/(Switch|CheckBox|Checkbox)$/.test(name)) return 'switch';
  // A PanResponder answers touches too, but also asks for moves.
  if (
    isGestureButton(node) ||
    (props.onResponderRelease && props.onStartShouldSetResponder && !props.onMoveShouldSetResponder)
  )
    return 'button';
  if (name === 'RCTText') return 'text';
  if (name.includes('Image')) return 'image';
  return props.testID || spokenLabel(props) || roleOf(node) ? 'view' : undefined;
}

export function roleOf({ name, props }: HostNode): string | undefined {
  if (name !== 'RCTView' && name !== 'RCTText') {
    if (SPINNER.test(name)) return props.animating === false ? undefined : 'spinner';
    const content = NATIVE_CONTENT.exec(name)?.[1];
    if (content) return content.toLowerCase();
  }
  const role = text(props.role ?? props.accessibilityRole);
  return role && ROLES.test(role) ? role : undefined;
}

export const spokenLabel = (props: Props): string | undefined =>
  text(props.accessibilityLabel) ?? text(props['aria-label']);

export function textUnder(parent: Fiber): string {
  let joined = '';
  for (let child = parent.child; child; child = child.sibling)
    joined += child.tag === TAG.hostText ? (child.memoizedProps as unknown as string) : textUnder(child);
  return joined;
}

/** The runs nested in a text, which have tags but no frames. */
export function runsUnder(parent: Fiber, found: Fiber[] = []): Fiber[] {
  for (let child = parent.child; child; child = child.sibling) {
    if (child.tag === TAG.hostComponent) found.push(child);
    runsUnder(child, found);
  }
  return found;
}

/** The first value that `read` finds in the components that rendered nothing but this view. */
export function fromOwners<Value>(
  host: Fiber,
  read: (props: Props, owner: Fiber) => Value | undefined,
  hostsToPass = 0,
): Value | undefined {
  let passed = 0;
  for (let owner = host.return; owner; owner = owner.return) {
    if (owner.tag === TAG.hostComponent && ++passed > hostsToPass) break;
    const value =
      owner.tag === TAG.contextProvider || !owner.memoizedProps ? undefined : read(owner.memoizedProps, owner);
    if (value !== undefined) return value;
  }
  return undefined;
}

export const handlersOf = ({ fiber }: HostNode): PressHandler[] =>
  fromOwners(fiber, (props) => {
    const own = HANDLERS.filter((name) => typeof props[name] === 'function');
    return own.length ? own : undefined;
  }) ?? [];

/** An inline function is named after its prop, which says nothing. */
export const actionOf = ({ fiber }: HostNode): string | undefined =>
  fromOwners(fiber, ({ onPress }) => {
    const name = typeof onPress === 'function' ? onPress.name.replace(/^bound /, '') : '';
    return /^(_|onPress$|anonymous$|$)/.test(name) ? undefined : name;
  });

/** What a button with no words shows: an icon's `name`, and the component that draws it. */
export function iconOf({ children }: HostNode): { name?: string; component?: string } {
  for (const child of children) {
    const inner = iconOf(child);
    const name = fromOwners(child.fiber, (props) => text(props.name)) ?? inner.name;
    const component = componentOf(child.fiber) ?? inner.component;
    if (name ?? component) return { name, component };
  }
  return {};
}

export function imageSource({ props }: HostNode): string | undefined {
  const source = props.source ?? props.src;
  return shortSource(text(((Array.isArray(source) ? source[0] : source) as { uri?: unknown } | null | undefined)?.uri));
}
