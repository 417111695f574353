// What an element is to a user, and what it is called.
import type { ElementKind, PressHandler, ScreenElement } from '../../../shared/screen.ts';
import { TAG, type Props } from '../react/fiber.ts';
import { flag } from '../screen/naming.ts';
import { secrecyOf } from '../screen/secret-fields.ts';
import { childNodesOf, fiberOf, focusedElement } from './dom.ts';
import { reactField } from './react-roots.ts';

/** React Native for Web's state machine behind every Pressable and Touchable. */
interface PressResponder {
  _config: Partial<Record<'onPress' | 'onLongPress' | 'disabled', unknown>>;
  _longPressDispatched: boolean;
  _selectionTerminated: boolean;
}

interface Hook {
  memoizedState?: { current?: Partial<PressResponder> | null } | null;
  next: Hook | null;
}

const BUTTON_ROLES = /^(button|link|tab|menuitem\w*|option|checkbox|radio|combobox|treeitem)$/;
const SHOWN_ROLES = /^(link|tab|menuitem|option|checkbox|radio|combobox|slider)$/;
const TAG_ROLES: Partial<Record<string, string>> = {
  a: 'link',
  select: 'combobox',
  iframe: 'frame',
  canvas: 'canvas',
  video: 'video',
  progress: 'spinner',
};

export const squeeze = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();
export const testIdOf = (element: Element): string | undefined => element.getAttribute('data-testid') || undefined;

export function responderOf(element: Element): PressResponder | undefined {
  for (let owner = fiberOf(element)?.return; owner && owner.tag !== TAG.hostComponent; owner = owner.return)
    for (let hook = owner.memoizedState as Hook | null | undefined; hook; hook = hook.next) {
      const held = hook.memoizedState?.current;
      if (held instanceof Object && '_touchState' in held && held._config) return held as PressResponder;
    }
  return undefined;
}

export const hasClickHandler = (element: Element): boolean =>
  Boolean(
    reactField<Props>(element, '__reactProps$')?.onClick ??
    (fiberOf(element) || isReactRoot(element) ? undefined : (element as HTMLElement).onclick),
  );

/** React gives its container an empty `onclick`, for Safari's sake. */
const isReactRoot = (element: Element) =>
  element === document.body || Boolean(reactField(element, '__reactContainer$'));

/** Only the kinds that take input, which need no styles to tell. */
export function controlKindOf(element: Element): ElementKind | undefined {
  const role = element.getAttribute('role') ?? '';
  if (element instanceof HTMLInputElement) {
    if (/^(checkbox|radio)$/.test(element.type)) return 'switch';
    return /^(button|submit|reset|image|file|color)$/.test(element.type) ? 'button' : 'input';
  }
  const isEditor = (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;
  if (isEditor || /^(textarea|select)$/.test(element.localName)) return 'input';
  if (role === 'switch') return 'switch';
  const isButton =
    /^(button|summary)$/.test(element.localName) || (element.localName === 'a' && element.hasAttribute('href'));
  return isButton || BUTTON_ROLES.test(role) || hasClickHandler(element) ? 'button' : undefined;
}

export function roleOf(element: Element): string | undefined {
  const role = element.getAttribute('role');
  if (role === 'progressbar') return 'spinner';
  if (role) return SHOWN_ROLES.test(role) ? role : undefined;
  if (element instanceof HTMLInputElement)
    return /^(checkbox|radio|range|file)$/.test(element.type) ? element.type : undefined;
  return TAG_ROLES[element.localName];
}

export const holdsText = (element: Element): boolean =>
  childNodesOf(element).some((node) => node.nodeType === Node.TEXT_NODE && /\S/.test(node.nodeValue ?? ''));

/** The names that an element has besides the text in it. */
export function spokenNames(element: Element): string[] {
  const referenced = (element.getAttribute('aria-labelledby') ?? '')
    .split(' ')
    .map((id) => id && document.getElementById(id)?.textContent);
  const labels = Array.from((element as HTMLInputElement).labels ?? []).map((label) =>
    childNodesOf(label)
      .map((node) => (node.contains(element) ? '' : node.textContent))
      .join(''),
  );
  const isInputButton = element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);
  const attributes = ['placeholder', 'alt', 'title']
    .concat(isInputButton ? 'value' : [])
    .map((name) => element.getAttribute(name));
  return [element.getAttribute('aria-label'), referenced.join(' '), labels.join(' ')].concat(attributes).map(squeeze);
}

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled, [aria-disabled="true"], input[readonly], textarea[readonly]');

function valueOf(element: Element): string {
  if (element instanceof HTMLSelectElement)
    return Array.from(element.selectedOptions, (option) => option.label).join(', ');
  return 'value' in element
    ? (element as HTMLInputElement).value
    : (element as HTMLElement).innerText.replace(/\n$/, '');
}

export function controlState(element: Element, kind: ElementKind): Partial<ScreenElement> {
  const disabled = flag(isDisabled(element));
  const field = element as HTMLInputElement;
  if (kind === 'input')
    return {
      disabled,
      value: valueOf(element),
      ...secrecyOf(field.type === 'password', [element.getAttribute('autocomplete')]),
      focused: flag(focusedElement() === element),
      multiline: flag(element.localName === 'textarea' || field.isContentEditable),
      picked: flag(/^(select-|date|time|month|week|range)/.test(field.type)),
      maxLength: field.maxLength >= 0 ? field.maxLength : undefined,
    };
  const said = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  const checked =
    kind === 'switch' && element instanceof HTMLInputElement
      ? element.checked
      : said === null
        ? undefined
        : said === 'true';
  if (kind === 'switch') return { disabled, checked: Boolean(checked) };
  const config = responderOf(element)?._config;
  const handlers =
    config &&
    (['onPress', 'onLongPress'] as const).filter((name): name is PressHandler & typeof name => Boolean(config[name]));
  return {
    disabled,
    checked,
    selected: flag(element.matches('[aria-selected="true"], [aria-current="page"]')),
    handlers: handlers?.length ? handlers : undefined,
  };
}
