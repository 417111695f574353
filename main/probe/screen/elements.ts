import { centreOf, type Point, type Rect } from '../../../shared/geometry.ts';
import type { ElementKind, ScreenElement } from '../../../shared/screen.ts';
import { componentOf, TAG, type Fiber } from '../react/fiber.ts';
import { hitTest, isWithin } from './hit-test.ts';
import { isScroller, type HostNode, type HostTree } from './host-tree.ts';

export interface InputState {
  focusedKey?: string;
  /** What the native field last reported. */
  typed: Map<string, string>;
}

const text = (value: unknown) => (typeof value === 'string' && value ? value : undefined);

function kindOf({ name, props }: HostNode): ElementKind | undefined {
  if (/TextInput|TextView$/.test(name)) return 'input';
  if (name.endsWith('Switch')) return 'switch';
  if (
    name === 'RNGestureHandlerButton' ||
    (!isScroller(name) && props.onResponderRelease && props.onStartShouldSetResponder)
  )
    return 'button';
  if (name === 'RCTText' || (name === 'RNSScreenStackHeaderConfig' && !props.hidden && props.title)) return 'text';
  if (/Image/.test(name)) return 'image';
  return props.testID || props.accessibilityLabel ? 'view' : undefined;
}

function textUnder(parent: Fiber): string {
  let joined = '';
  for (let child = parent.child; child; child = child.sibling)
    joined += child.tag === TAG.hostText ? (child.memoizedProps as unknown as string) : textUnder(child);
  return joined;
}

const textsIn = (node: HostNode): string[] =>
  node.name === 'RCTText' ? [textUnder(node.fiber)] : ([] as string[]).concat(...node.children.map(textsIn));

function labelOf(node: HostNode, kind: ElementKind): string {
  const { props } = node;
  const shown = kind === 'button' || kind === 'text' ? textsIn(node).filter(Boolean).join(' · ') : '';
  const hasWords = /[^\s\ue000-\uf8ff·]/.test(shown);
  return (
    (hasWords ? shown : undefined) ??
    text(props.accessibilityLabel) ??
    text(props.placeholder) ??
    text(props.title) ??
    ''
  );
}

function candidatePoints(box: Rect): Point[] {
  const at = (x: number, y: number) => ({ x: box.x + box.width * x, y: box.y + box.height * y });
  return [centreOf(box), at(0.15, 0.5), at(0.85, 0.5), at(0.5, 0.15), at(0.5, 0.85)];
}

const isInteractive = (kind?: ElementKind) => kind === 'button' || kind === 'input' || kind === 'switch';

export function describeElements(tree: HostTree, inputs: InputState): ScreenElement[] {
  const kinds = new Map(tree.all.map((node) => [node, kindOf(node)] as const));
  const topWindow = tree.windows[tree.windows.length - 1];

  function controlAround(start: HostNode | undefined): HostNode | undefined {
    let node = start;
    while (node && !isInteractive(kinds.get(node))) node = node.parent;
    return node;
  }

  function nameBlocker(hit: HostNode | undefined): string {
    if (hit?.inLogBox) return 'LogBox';
    const control = controlAround(hit);
    if (control) return `${kinds.get(control)} ${JSON.stringify(labelOf(control, 'button'))}`;
    const name = hit && (text(hit.props.testID) ?? componentOf(hit.fiber));
    return name ? `<${name}>` : 'another view';
  }

  function reach(node: HostNode, kind: ElementKind): Pick<ScreenElement, 'touchAt' | 'blockedBy'> {
    if (!node.visible) return {};
    if (topWindow && !topWindow.nodes.some((root) => isWithin(node, root))) {
      return { blockedBy: hitTest(tree, centreOf(node.visible))?.inLogBox ? 'LogBox' : topWindow.name };
    }
    const reaches = (hit?: HostNode) =>
      isInteractive(kind) ? controlAround(hit) === node : !hit || isWithin(hit, node) || isWithin(node, hit);
    const touchAt = candidatePoints(node.visible).find((point) => reaches(hitTest(tree, point)));
    return touchAt ? { touchAt } : { blockedBy: nameBlocker(hitTest(tree, centreOf(node.visible))) };
  }

  const elements: ScreenElement[] = [];
  for (const node of tree.all) {
    const kind = kinds.get(node);
    const { props, key, frame } = node;
    const testID = text(props.testID);
    if (!kind || node.inLogBox || !frame.width || !frame.height) continue;
    // A button's label already holds the text inside it.
    if (!isInteractive(kind) && !testID && controlAround(node)) continue;
    const label = labelOf(node, kind);
    if (!label && !testID && kind === 'text') continue;
    const state = (props.accessibilityState ?? {}) as { disabled?: boolean; checked?: boolean };
    const element: ScreenElement = { key, kind, label, frame, testID, ...reach(node, kind) };
    if (isInteractive(kind))
      element.disabled =
        state.disabled === true ||
        props.disabled === true ||
        props.enabled === false ||
        props.editable === false ||
        undefined;
    if (kind === 'button') Object.assign(element, { component: componentOf(node.fiber), checked: state.checked });
    if (kind === 'switch') element.checked = Boolean(props.on ?? props.value);
    if (kind === 'input')
      Object.assign(element, {
        value: inputValue(node, inputs),
        secure: props.secureTextEntry === true || undefined,
        focused: inputs.focusedKey === key || undefined,
      });
    elements.push(element);
  }
  return elements;
}

/** A controlled input shows its `value`; any other shows what was typed last. */
function inputValue({ fiber, props, key }: HostNode, { typed }: InputState): string {
  let owner = fiber.return;
  while (owner && owner.tag === TAG.contextProvider) owner = owner.return;
  const controlled = owner?.memoizedProps?.value;
  return typeof controlled === 'string' ? controlled : (typed.get(key) ?? text(props.text) ?? '');
}
