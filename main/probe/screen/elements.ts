import type { Rect } from '../../../shared/geometry.ts';
import { isControlKind, type ElementKind, type ScreenElement } from '../../../shared/screen.ts';
import { componentOf } from '../react/fiber.ts';
import { UNMEASURED, type HostNode, type HostPlatform, type HostTree } from './host-tree.ts';
import {
  actionOf,
  fromOwners,
  handlersOf,
  iconOf,
  imageSource,
  isGestureButton,
  kindOf,
  roleOf,
  runsUnder,
  spokenLabel,
  text,
  textUnder,
} from './kinds.ts';
import { area, flag, hasWords, joinTexts, shownShare } from './naming.ts';
import { nativeControls } from './native-controls.ts';
import { createReach } from './reach.ts';
import { scrollStateOf } from './scrolling.ts';
import { nativeSecrecy } from './secret-fields.ts';

/** What the tree alone does not say. */
interface InputState {
  focusedKey?: string;
  /** What the native field last reported. */
  typed: Map<string, string>;
  keyboard?: Rect;
  /** Whether press handlers are being watched as they run. */
  watchesPresses?: boolean;
  isUncertain?: HostPlatform['isUncertain'];
}

/** What a view inherits from those around it. */
interface Scope {
  listed?: string;
  /** Inside a button whose label holds its texts. */
  inLabel?: boolean;
  invisible?: boolean;
  losesTap?: boolean;
}

/** Animated views render once with their first opacity, so only a plain view's can be believed. */
const isTransparent = ({ style, props }: HostNode) => style.opacity === 0 && props.collapsable !== false;

/** The digits that say nothing would be a third of a long list's answer. */
function shortened({ x, y, width, height }: Rect): Rect {
  const round = (points: number) => Math.round(points * 1000) / 1000;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

/** A controlled input shows its `value`; any other shows what was typed last. */
export function inputValue({ fiber, props, key }: HostNode, { typed }: Pick<InputState, 'typed'>): string {
  const own = fromOwners(fiber, (owner) => owner);
  return typeof own?.value === 'string'
    ? own.value
    : (typed.get(key) ?? text(props.text) ?? text(own?.defaultValue) ?? textUnder(fiber));
}

function stateOf(node: HostNode, kind: ElementKind, inputs: InputState): Partial<ScreenElement> {
  const { props, fiber, key } = node;
  if (kind === 'scroll') return { scroll: scrollStateOf(node), disabled: flag(props.scrollEnabled === false) };
  if (kind === 'image') return { source: imageSource(node) };
  if (kind === 'text') {
    const links = runsUnder(fiber)
      .filter((run) => run.memoizedProps?.isPressable)
      .map(textUnder);
    return links.length ? { links } : {};
  }
  const state = (props.accessibilityState ?? {}) as { disabled?: boolean; checked?: unknown; selected?: boolean };
  const checked = typeof state.checked === 'boolean' ? state.checked : undefined;
  if (kind === 'view') return { checked };
  const disabled = flag(
    state.disabled || props.disabled === true || props.enabled === false || props.editable === false,
  );
  if (kind === 'switch') return { disabled, checked: Boolean(props.on ?? props.value) };
  if (kind === 'button')
    return {
      disabled,
      checked,
      selected: flag(state.selected),
      component: componentOf(fiber),
      handlers: inputs.watchesPresses && !isGestureButton(node) ? handlersOf(node) : undefined,
    };
  return {
    disabled,
    value: inputValue(node, inputs),
    ...nativeSecrecy(node),
    focused: flag(inputs.focusedKey === key),
    multiline: flag(props.multiline),
    maxLength: typeof props.maxLength === 'number' ? props.maxLength : undefined,
    keyboardType: text(props.keyboardType),
  };
}

/** Everything that a user can read or touch, in document order. Controls with no size, and views that gave none, are counted in `unsized`. */
export function describeElements(tree: HostTree, inputs: InputState, unsized: HostNode[] = []): ScreenElement[] {
  const kinds = new Map<HostNode, ElementKind | undefined>();
  const holdsForm = new Set<HostNode>();
  for (const node of tree.all) {
    const kind = kindOf(node);
    kinds.set(node, kind);
    if (kind === 'input' || kind === 'scroll')
      for (let above = node.parent; above && !holdsForm.has(above); above = above.parent) holdsForm.add(above);
  }
  /** A backdrop, or a wrapper that closes the keyboard: what is inside it is not its label. */
  const isBackdrop = (node: HostNode) => holdsForm.has(node) || area(node.frame) > area(tree.screen) / 2;

  function textsIn(node: HostNode, found: string[]): string[] {
    if (node.name === 'RCTText') found.push(textUnder(node.fiber));
    for (const child of node.children)
      if (!isControlKind(kinds.get(child)) && !isTransparent(child)) textsIn(child, found);
    return found;
  }

  function shownTexts(node: HostNode): string[] {
    const showsText = node.name === 'RCTText' || (kinds.get(node) === 'button' && !isBackdrop(node));
    return showsText ? textsIn(node, []).filter(hasWords) : [];
  }

  function namesOf(node: HostNode, texts = shownTexts(node)): string[] {
    const { props } = node;
    return [joinTexts(texts), spokenLabel(props), text(props.placeholder), text(props.alt)].filter(
      (name, index, all): name is string => Boolean(name) && all.indexOf(name) === index,
    );
  }

  const reach = createReach(
    tree,
    inputs.keyboard,
    (node) => kinds.get(node),
    (node) => namesOf(node)[0] ?? '',
  );
  const scopes = new Map<HostNode | undefined, Scope>();
  const elements: ScreenElement[] = [];

  function describe(node: HostNode, kind: ElementKind, scope: Scope): ScreenElement | undefined {
    const { key, frame, visible } = node;
    const testID = text(node.props.testID);
    const role = roleOf(node);
    if (!area(frame)) return void ((isControlKind(kind) || frame === UNMEASURED) && unsized.push(node));
    if (
      !isControlKind(kind) &&
      (scope.invisible || (scope.inLabel && !testID && role !== 'spinner' && !(kind === 'image' && area(frame) > 1600)))
    )
      return undefined;
    const texts = shownTexts(node);
    const [label = '', ...aliases] = namesOf(node, texts);
    if (!label && !testID && kind === 'text') return undefined;
    const element: ScreenElement = {
      key,
      kind,
      label,
      frame: shortened(frame),
      testID,
      role,
      parent: scope.listed,
      shown: shownShare(frame, visible),
    };
    if (texts.length > 1) element.texts = texts;
    if (aliases.length) element.aliases = aliases;
    if (inputs.isUncertain?.(node.fiber)) element.approximate = true;
    if (scope.losesTap && kind === 'button') element.losesTapToKeyboard = true;
    Object.assign(element, reach(node), stateOf(node, kind, inputs));
    if (kind === 'button' && !label && !isBackdrop(node)) {
      const icon = iconOf(node);
      if (icon.name) element.label = `${icon.name} icon`;
      else element.component ??= icon.component;
      if (!testID) element.action = actionOf(node);
    }
    return element;
  }

  for (const node of tree.all) {
    if (node.inLogBox) continue;
    const kind = kinds.get(node);
    let scope = scopes.get(node.parent) ?? {};
    if (isTransparent(node)) scope = { ...scope, invisible: true };
    if (node.name.startsWith('RNS')) elements.push(...nativeControls(node, reach, tree));
    const element = kind && describe(node, kind, scope);
    if (element) {
      elements.push(element);
      const eatsTaps = kind === 'scroll' && !/always|handled|true/.test(String(node.props.keyboardShouldPersistTaps));
      scope = {
        listed: node.key,
        invisible: scope.invisible,
        inLabel: kind === 'button' ? !isBackdrop(node) : scope.inLabel,
        losesTap:
          scope.losesTap === true || (eatsTaps && inputs.keyboard !== undefined && inputs.focusedKey !== undefined),
      };
    }
    if (node.children.length) scopes.set(node, scope);
  }
  return elements;
}
