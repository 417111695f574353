import { intersect, type Rect } from '../../../shared/geometry.ts';
import { isControlKind, type ElementKind, type ScreenElement } from '../../../shared/screen.ts';
import { componentOf } from '../react/fiber.ts';
import { MIN_SEEN_OPACITY } from '../screen/judge.ts';
import { area, hasWords, joinTexts, shortSource, shownShare } from '../screen/naming.ts';
import { childNodesOf, fiberOf, focusedElement, frameOf, keyOf, viewport } from './dom.ts';
import { controlKindOf, controlState, holdsText, roleOf, spokenNames, squeeze, testIdOf } from './kinds.ts';
import { ERROR_OVERLAY, reachOf, type Shown } from './reach.ts';
import { scrollStateOf } from './scrolling.ts';
import { MODAL, paintOf } from './sight.ts';

interface PageReading {
  elements: ScreenElement[];
  byKey: Map<string, Element>;
  notes: string[];
  overlay?: string;
}

/** What an element inherits from those around it. */
interface Scope {
  clip?: Rect;
  /** The clip of the nearest positioned ancestor, which is the one that holds an absolute element. */
  positionedClip?: Rect;
  listed?: string;
  /** Inside an element whose label holds its texts. */
  inLabel?: boolean;
  opacity: number;
  /** A switch's testID is on the view around its input. */
  testID?: string;
}

const MAX_ELEMENTS = 20_000;
const UNSEEN = /^(head|script|style|template|noscript)$/;
const childrenOf = (element: Element) =>
  childNodesOf(element).filter((node): node is Element => node instanceof Element);

/** The runs of text in an element, but not those of the controls inside it. */
function textsIn(element: Element, found: string[], keepsClear: boolean): string[] {
  if (holdsText(element))
    found.push(
      squeeze(
        element instanceof HTMLElement && element.firstElementChild && !element.shadowRoot
          ? element.innerText
          : childNodesOf(element)
              .map((node) => (UNSEEN.test(node.nodeName.toLowerCase()) ? '' : node.textContent))
              .join(''),
      ),
    );
  else
    for (const child of childrenOf(element))
      if (!controlKindOf(child) && child.checkVisibility({ opacityProperty: !keepsClear, visibilityProperty: true }))
        textsIn(child, found, keepsClear);
  return found;
}

/** Everything that a user can read or touch, in document order. */
export function readPage(): PageReading {
  const screen = viewport();
  const page: PageReading = { elements: [], byKey: new Map(), notes: [] };
  const onScreen = new Map<ScreenElement, Shown>();
  const veils: { element: Element; frame: Rect }[] = [];
  let visited = 0;

  function describe(
    element: Element,
    kind: ElementKind,
    frame: Rect,
    scope: Scope,
    showsText: boolean,
  ): ScreenElement | undefined {
    const isControl = isControlKind(kind);
    const testID = testIdOf(element) ?? scope.testID;
    const isInline = kind === 'button' && scope.inLabel && getComputedStyle(element).display === 'inline';
    const role = roleOf(element) ?? (isInline ? 'link' : undefined);
    if (!isControl && scope.inLabel && !testID && role !== 'spinner') return undefined;
    const texts = showsText ? textsIn(element, [], scope.opacity < MIN_SEEN_OPACITY).filter(hasWords) : [];
    const shownText = joinTexts(texts);
    const pictured =
      kind === 'button' && !shownText ? squeeze(element.querySelector('img[alt]')?.getAttribute('alt')) : '';
    const [label = '', ...aliases] = [shownText]
      .concat(spokenNames(element), pictured)
      .filter((name, at, all) => name && all.indexOf(name) === at);
    // A field is listed under its label's text.
    const namesField =
      element instanceof HTMLLabelElement && element.control?.checkVisibility({ opacityProperty: true });
    if (kind === 'text' && (!label || namesField) && !testID) return undefined;
    const visible = scope.clip && intersect(frame, scope.clip);
    const fiber = kind === 'button' ? fiberOf(element) : undefined;
    return {
      key: keyOf(element),
      kind,
      label,
      texts: texts.length > 1 ? texts : undefined,
      frame,
      testID,
      role,
      parent: scope.listed,
      aliases: aliases.length ? aliases : undefined,
      shown: shownShare(frame, visible),
      component: fiber && componentOf(fiber),
      source: kind === 'image' ? shortSource((element as HTMLImageElement).currentSrc) : undefined,
      ...(isControl && controlState(element, kind)),
    };
  }

  function visit(element: Element, outer: Scope): void {
    if (UNSEEN.test(element.localName) || ++visited > MAX_ELEMENTS) return;
    if (element.matches(ERROR_OVERLAY)) {
      if (childrenOf(element).some((child) => !UNSEEN.test(child.localName) && squeeze(child.textContent)))
        page.notes.push('LogBox is showing; its own controls are not listed. get_logs has the error.');
      return;
    }
    const style = getComputedStyle(element);
    if (style.display === 'none' || (style.display !== 'contents' && !element.checkVisibility())) return;
    const isRoot = element === document.documentElement;
    const frame = isRoot ? screen : frameOf(element);
    // A navigator hides its other screens like this, and an icon hides itself.
    if (element.matches('[aria-hidden="true"], [inert]') && area(frame) > area(screen) / 2) return;
    if (element.matches(MODAL)) page.overlay = 'a modal';
    const clip =
      style.position === 'fixed' ? screen : style.position === 'absolute' ? outer.positionedClip : outer.clip;
    const scope = { ...outer, clip, opacity: outer.opacity * Number(style.opacity) };
    const visible = clip && intersect(frame, clip);
    const letsTouchesPass = style.pointerEvents === 'none';
    if (visible && letsTouchesPass && scope.opacity && paintOf(element, style)) veils.push({ element, frame });

    const control = controlKindOf(element);
    const scroll = control === 'input' ? undefined : scrollStateOf(element, style);
    const isImage = element.localName === 'img' || element.getAttribute('role') === 'img';
    const wrapsSwitch = element.lastElementChild?.matches('input[role="switch"]');
    const isNamed = !wrapsSwitch && (testIdOf(element) ?? roleOf(element) ?? element.getAttribute('aria-label'));
    const kind =
      control ??
      (scroll && 'scroll') ??
      (isImage ? 'image' : holdsText(element) ? 'text' : isNamed ? 'view' : undefined);
    // A backdrop, or a wrapper around a form: what is inside it is not its label.
    const isBackdrop =
      kind === 'button' &&
      (area(frame) > area(screen) / 2 || element.querySelector('input, textarea, select') !== null);
    const showsText = kind === 'text' || (kind === 'button' && !isBackdrop);
    const isDrawn = style.visibility === 'visible' && area(frame) > 1;
    // Whatever has the focus takes text, as the hidden field behind the cells of a code does.
    const takesText = kind === 'input' && element === focusedElement();
    const described = kind && (isDrawn || takesText) ? describe(element, kind, frame, scope, showsText) : undefined;
    if (described) {
      // React Native for Web draws an image or a switch itself, under a transparent element of the real kind.
      const isTransparent = (isImage || kind === 'switch' ? outer : scope).opacity < MIN_SEEN_OPACITY;
      const facts = { isControl: Boolean(control), isScroller: kind === 'scroll', isTransparent, letsTouchesPass };
      if (visible) onScreen.set(described, { element, visible, ...facts });
      page.elements.push(Object.assign(described, { scroll }));
      page.byKey.set(described.key, element);
      if (element.localName === 'iframe')
        page.notes.push("A frame's content is not listed: use screenshot, and tap by coordinates.");
    }
    if (control === 'input' || element.localName === 'svg') return;

    const clips = !isRoot && element !== document.body && style.display !== 'contents' && style.overflow !== 'visible';
    const inner = clips ? clip && intersect(frame, clip) : clip;
    const inside: Scope = {
      clip: inner,
      positionedClip: style.position === 'static' ? outer.positionedClip : inner,
      listed: described?.key ?? outer.listed,
      inLabel: described && (control || kind === 'text') ? showsText : outer.inLabel,
      opacity: scope.opacity,
      testID: wrapsSwitch ? testIdOf(element) : undefined,
    };
    for (const child of childrenOf(element)) visit(child, inside);
  }

  // A document that has only begun to load has no root yet.
  if (document.documentElement) visit(document.documentElement, { clip: screen, positionedClip: screen, opacity: 1 });
  const reaches = reachOf(Array.from(onScreen.values()), veils);
  Array.from(onScreen.keys()).forEach((described, at) => Object.assign(described, reaches[at]));
  if (visited > MAX_ELEMENTS) page.notes.push('The page is too large to read whole; its end is missing.');
  page.notes = Array.from(new Set(page.notes));
  return page;
}
