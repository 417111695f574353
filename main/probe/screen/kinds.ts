// What a native view is to a user, and what it is called.
import type { ElementKind, PressHandler } from '../../../shared/screen.ts';
import { componentOf, TAG, type Fiber, type Props } from '../react/fiber.ts';
import { flatStyle } from '../react/style.ts';
import { isRun, isScroller, isText, type HostNode } from './host-tree.ts';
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
  if (isText(name)) return 'text';
  if (name.includes('Image')) return 'image';
  return props.testID || spokenLabel(props) || roleOf(node) ? 'view' : undefined;
}

export function roleOf({ name, props }: HostNode): string | undefined {
  if (name !== 'RCTView' && !isText(name)) {
    if (SPINNER.test(name)) return props.animating === false ? undefined : 'spinner';
    const content = NATIVE_CONTENT.exec(name)?.[1];
    if (content) return content.toLowerCase();
  }
  const role = text(props.role ?? props.accessibilityRole);
  return role && ROLES.test(role) ? role : undefined;
}

/** A map, a web view or a picture that moves: it fills its frame with what React does not know. */
export const showsNativeContent = ({ name }: HostNode): boolean =>
  /(WebView|MapView|Map|Video|VideoView|CameraView)$/.test(name);

export const spokenLabel = (props: Props): string | undefined =>
  text(props.accessibilityLabel) ?? text(props['aria-label']);

function inCase(words: string, transform: unknown): string {
  if (transform === 'uppercase') return words.toUpperCase();
  if (transform === 'lowercase') return words.toLowerCase();
  return transform === 'capitalize' ? words.replace(/(^|\s)\S/g, (start) => start.toUpperCase()) : words;
}

const isPartOfText = ({ tag, type }: Fiber) => tag !== TAG.hostComponent || isRun(type);

/** The words of a text or of a run. A view that is set into the text keeps its own. */
export function textUnder(parent: Fiber): string {
  let joined = '';
  for (let child = parent.child; child; child = child.sibling)
    if (child.tag === TAG.hostText) joined += child.memoizedProps as unknown as string;
    else if (isPartOfText(child)) joined += textUnder(child);
  return joined;
}

/** The same words in the case in which `textTransform` draws them. */
export function drawnText(parent: Fiber, inherited?: unknown): string {
  const own = parent.tag === TAG.hostComponent ? flatStyle(parent.memoizedProps?.style).textTransform : undefined;
  let joined = '';
  for (let child = parent.child; child; child = child.sibling)
    if (child.tag === TAG.hostText) joined += inCase(child.memoizedProps as unknown as string, own ?? inherited);
    else if (isPartOfText(child)) joined += drawnText(child, own ?? inherited);
  return joined;
}

/** The runs nested in a text. */
export function runsUnder(parent: Fiber, found: Fiber[] = []): Fiber[] {
  for (let child = parent.child; child; child = child.sibling) {
    if (isRun(child.type)) found.push(child);
    if (isPartOfText(child)) runsUnder(child, found);
  }
  return found;
}

export const linksIn = (node?: HostNode): Fiber[] =>
  node && isText(node.name) ? runsUnder(node.fiber).filter((run) => run.memoizedProps?.isPressable) : [];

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

export const handlersOf = ({ fiber }: { fiber: Fiber }): PressHandler[] =>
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
