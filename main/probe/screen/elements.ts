import type { Rect } from '../../../shared/geometry.ts';
import { isControlKind, POINTER_EVENTS, type ElementKind, type ScreenElement } from '../../../shared/screen.ts';
import { componentOf, type Fiber, type Props } from '../react/fiber.ts';
import { isConcealed } from './controls.ts';
import { hitTest, isWithin } from './hit-test.ts';
import { isText, UNMEASURED, type HostNode, type HostPlatform, type HostTree } from './host-tree.ts';
import {
  actionOf,
  drawnText,
  fromOwners,
  handlersOf,
  iconOf,
  imageSource,
  isGestureButton,
  kindOf,
  linksIn,
  roleOf,
  spokenLabel,
  text,
  textUnder,
} from './kinds.ts';
import { layersOf, type Layer } from './layers.ts';
import { area, flag, hasWords, joinTexts, shownShare } from './naming.ts';
import { nativeControls } from './native-controls.ts';
import { createReach } from './reach.ts';
import { tagOf } from './renderers.ts';
import { scrollStateOf } from './scrolling.ts';
import { nativeSecrecy } from './secret-fields.ts';
import { isTransparent } from './sight.ts';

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
  losesTap?: boolean;
}

/** The digits that say nothing would be a third of a long list's answer. */
function shortened({ x, y, width, height }: Rect): Rect {
  const round = (points: number) => Math.round(points * 1000) / 1000;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

/** An input shows what the app wrote into it natively, or else its `value` if it is controlled, or else what was typed last. */
export function inputValue({ fiber, props, key }: HostNode, { typed }: Pick<InputState, 'typed'>): string {
  if (typeof props.text === 'string' && props.text !== fiber.memoizedProps?.text) return props.text;
  const own = fromOwners(fiber, (owner) => owner);
  return typeof own?.value === 'string'
    ? own.value
    : (typed.get(key) ?? text(props.text) ?? text(own?.defaultValue) ?? textUnder(fiber));
}

/** What any view can tell a screen reader. */
function spokenState(props: Props): Pick<ScreenElement, 'checked' | 'selected' | 'disabled'> {
  const state = (props.accessibilityState ?? {}) as Props;
  const checked = props['aria-checked'] ?? state.checked;
  const isOff = props.disabled === true || props.enabled === false || props.editable === false;
  return {
    checked: checked === 'mixed' ? false : typeof checked === 'boolean' ? checked : undefined,
    selected: flag(props['aria-selected'] ?? state.selected),
    disabled: flag(isOff || (props['aria-disabled'] ?? state.disabled)),
  };
}

const isReadOnly = ({ props }: HostNode) => props.editable === false;

function stateOf(node: HostNode, kind: ElementKind, inputs: InputState): Partial<ScreenElement> {
  const { props, fiber, key } = node;
  if (kind === 'scroll') return { scroll: scrollStateOf(node), disabled: flag(props.scrollEnabled === false) };
  const spoken = spokenState(props);
  const { disabled } = spoken;
  if (kind === 'image') return { ...spoken, source: imageSource(node) };
  if (kind === 'view') return spoken;
  if (kind === 'text') {
    const links = linksIn(node).map((run) => textUnder(run));
    return links.length ? { ...spoken, links } : spoken;
  }
  if (kind === 'switch') return { disabled, checked: Boolean(props.on ?? props.value) };
  if (kind === 'button')
    return {
      ...spoken,
      component: componentOf(fiber),
      handlers: inputs.watchesPresses && !isGestureButton(node) ? handlersOf(node) : undefined,
    };
  return {
    disabled,
    value: inputValue(node, inputs),
    ...nativeSecrecy(node),
    focused: flag(inputs.focusedKey === key),
    concealed: flag(isConcealed(node)),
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
    if ((kind === 'input' && !isReadOnly(node)) || kind === 'scroll')
      for (let above = node.parent; above && !holdsForm.has(above); above = above.parent) holdsForm.add(above);
  }
  /** A backdrop, or a wrapper that closes the keyboard: what is inside it is not its label. */
  const isBackdrop = (node: HostNode) => holdsForm.has(node) || area(node.frame) > area(tree.screen) / 2;

  const layers = layersOf(tree).byNode;
  const isClear = (node: HostNode) => layers.has(node) && isTransparent(layers.get(node) as Layer);

  /** The texts that make up a label. A button that cannot be seen at all keeps its own, so that it can be named. */
  function textsIn(node: HostNode, found: Fiber[], keepsClear = isClear(node)): Fiber[] {
    if (isText(node.name)) found.push(node.fiber);
    for (const child of node.children)
      if (!isControlKind(kinds.get(child)) && (keepsClear || !isClear(child))) textsIn(child, found, keepsClear);
    return found;
  }

  function shownTexts(node: HostNode, read = textUnder): string[] {
    const showsText = kinds.get(node) === 'button' && !isBackdrop(node);
    return (showsText ? textsIn(node, []) : isText(node.name) ? [node.fiber] : [])
      .map((fiber) => read(fiber))
      .filter(hasWords);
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
    const takesText = kind === 'input' && (inputs.focusedKey === key || isConcealed(node));
    if (!area(frame) && !takesText) return void ((isControlKind(kind) || frame === UNMEASURED) && unsized.push(node));
    const isPartOfLabel = scope.inLabel && !isControlKind(kind);
    if (isPartOfLabel && !testID && role !== 'spinner' && !(kind === 'image' && area(frame) > 1600)) return undefined;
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
    const drawn = texts.length && node.visible ? shownTexts(node, drawnText) : texts;
    if (drawn !== texts && joinTexts(drawn) !== label)
      element.drawn = { label: joinTexts(drawn), texts: element.texts && drawn };
    if (aliases.length) element.aliases = aliases;
    if (inputs.isUncertain?.(node.fiber)) element.approximate = true;
    if (scope.losesTap && kind === 'button') element.losesTapToKeyboard = true;
    Object.assign(element, reach(node), stateOf(node, kind, inputs));
    const hit = element.touchAt && kind !== 'scroll' ? hitTest(tree, element.touchAt) : undefined;
    if (hit && !isWithin(hit, node)) element.touchedThrough = hit.key;
    if (kind === 'button' && !label && !isBackdrop(node)) {
      const icon = iconOf(node);
      if (icon.name) element.label = `${icon.name} icon`;
      else element.component ??= icon.component;
      if (!testID) element.action = actionOf(node);
    }
    return element;
  }

  function describeLinks(node: HostNode, scope: Scope): ScreenElement[] {
    const links = area(node.frame) ? linksIn(node) : [];
    if (!links.length) return [];
    const own = reach(node);
    // The text of a `box-only` button is touched through the button, and its links not at all.
    const isPassedOver = own.touchAt && !layers.get(node)?.takesTouches;
    return links.map((fiber: Fiber): ScreenElement => {
      const props = fiber.memoizedProps ?? {};
      const spoken = spokenLabel(props);
      return {
        key: tagOf(fiber.stateNode) ?? '',
        kind: 'button',
        role: 'link',
        label: textUnder(fiber).trim(),
        aliases: spoken ? [spoken] : undefined,
        testID: text(props.testID),
        frame: shortened(node.frame),
        shown: shownShare(node.frame, node.visible),
        inText: node.key,
        parent: scope.listed,
        handlers: inputs.watchesPresses ? handlersOf({ fiber }) : undefined,
        losesTapToKeyboard: flag(scope.losesTap),
        ...own,
        ...(isPassedOver && { touchAt: undefined, blockedBy: POINTER_EVENTS }),
      };
    });
  }

  for (const node of tree.all) {
    if (node.inLogBox) continue;
    const kind = kinds.get(node);
    let scope = scopes.get(node.parent) ?? {};
    if (node.name.startsWith('RNS')) elements.push(...nativeControls(node, reach, tree));
    const element = kind && describe(node, kind, scope);
    if (element) {
      elements.push(element);
      const eatsTaps = kind === 'scroll' && !/always|handled|true/.test(String(node.props.keyboardShouldPersistTaps));
      scope = {
        listed: node.key,
        inLabel: kind === 'button' ? !isBackdrop(node) : scope.inLabel,
        losesTap:
          scope.losesTap === true || (eatsTaps && inputs.keyboard !== undefined && inputs.focusedKey !== undefined),
      };
    }
    if (isText(node.name)) elements.push(...describeLinks(node, scope));
    if (node.children.length) scopes.set(node, scope);
  }
  return elements;
}
