import { intersect, type Rect } from '../../../shared/geometry.ts';
import { clips, screenRect, shownChildren } from '../ui/geometry.ts';
import { textOf } from '../ui/text.ts';
import { linkFrames } from '../ui/links.ts';
import type { Ui } from '../ui/ui.ts';
import type { View } from '../ui/view.ts';
import { inputText } from '../ui/widgets/text-input.ts';
import { placeholderName } from '../ui/widgets/placeholder.ts';
import { switchValue } from '../ui/widgets/controls.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\n': '&#10;' };
const escape = (value: string | number | boolean) =>
  String(value).replace(/[&<>"\n]/g, (character) => ENTITIES[character] ?? character);
const shownText = (view: View) => (view.widget.runs?.(view) ?? []).map(({ text }) => text).join('');
const allText = (view: View): string[] => (view.text ? [textOf(view)] : view.children.flatMap(allText));

function toXml(attributes: Record<string, string | number | boolean>, children = ''): string {
  const open = `<node ${Object.entries(attributes)
    .map(([name, value]) => `${name}="${escape(value)}"`)
    .join(' ')}`;
  return children ? `${open}>${children}</node>` : `${open} />`;
}

function textAttribute(view: View): string {
  if (view.name !== 'AndroidTextInput') return shownText(view);
  const text = inputText(view);
  return (view.props.secureTextEntry ? '•'.repeat(text.length) : text) || (view.props.placeholder ?? '');
}

/** The top window as the XML that `uiautomator dump` writes. */
export function dumpHierarchy(ui: Ui, packageName: string): string {
  const { handset } = ui;
  function describe(view: View, index: number, clip: Rect): string {
    const box = intersect(screenRect(view), clip);
    if (!box) return '';
    const { props, widget } = view;
    const isSwitch = view.name === 'AndroidSwitch';
    const clickable = Boolean(props.focusable || (widget.tapped && widget.className));
    const attributes = {
      index,
      text: textAttribute(view),
      'resource-id': props.testID ?? '',
      class:
        widget.className ??
        ((props.accessibilityRole ?? props.role) === 'button' ? 'android.widget.Button' : 'android.view.ViewGroup'),
      package: packageName,
      'content-desc':
        props.accessibilityLabel ??
        (widget.isPlaceholder ? `${placeholderName(view)} (placeholder)` : undefined) ??
        (props.accessible && !view.text ? allText(view).join(', ') : ''),
      checkable: isSwitch || props.accessibilityState?.checked !== undefined,
      checked: isSwitch ? switchValue(view) : props.accessibilityState?.checked === true,
      clickable,
      enabled: !props.accessibilityState?.disabled && props.editable !== false && props.enabled !== false,
      focusable: clickable,
      focused: ui.focus.family === view.family,
      scrollable: Boolean(widget.scrollAxis),
      'long-clickable': false,
      password: Boolean(props.secureTextEntry),
      selected: Boolean(props.accessibilityState?.selected),
      bounds: handset.bounds(box),
    };
    const links = linkFrames(view).flatMap(({ label, frame }, at) => {
      const bounds = intersect(frame, box);
      const own = { index: at, text: '', 'resource-id': '', class: 'android.widget.Button', 'content-desc': label };
      return bounds
        ? toXml({ ...attributes, ...own, clickable: true, focusable: true, bounds: handset.bounds(bounds) })
        : [];
    });
    const children = shownChildren(view).map((child, at) => describe(child, at, clips(view) ? box : clip));
    return toXml(attributes, [...links, ...children].join(''));
  }
  const window = ui.windows().at(-1);
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="${handset.config.rotation}">${window ? describe(window, 0, handset.screen) : ''}</hierarchy>`;
}
