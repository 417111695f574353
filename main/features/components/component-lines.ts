import { centreOf, contains, type Rect } from '../../../shared/geometry.ts';
import type { ComponentNode, PlacedComponent } from '../../../shared/probe/components.ts';
import { cut, quote, word } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import type { App } from '../../apps/app.ts';
import type { Space } from '../../apps/screen/space.ts';
import type { Sources } from '../../runtimes/components.ts';
import { placeText } from './sources.ts';

export interface LineParts {
  ref?: boolean;
  frame?: boolean;
  text?: boolean;
  /** Shown as `Name[2]` when there are several. */
  index?: boolean;
}

const MAX_TEXT_CHARS = 80;

/** Writes components of one screen as lines, with refs and in screenshot pixels. */
export class ComponentLines {
  constructor(
    readonly screen: { app: App; space: Space; keyboard?: Rect },
    private readonly vault: Vault,
  ) {}

  refOf({ key }: ComponentNode): string | undefined {
    return key === undefined ? undefined : this.screen.app.apps.refs.of(this.screen.app, key);
  }

  json(data: unknown): string {
    return JSON.stringify(this.vault.redactData(data)) ?? 'undefined';
  }

  frame(frame: Rect): string {
    const { x, y, width, height } = this.screen.space.rectToPixels(frame);
    return `[${x},${y} ${width}x${height}]`;
  }

  line(node: ComponentNode | PlacedComponent, parts: LineParts): string {
    const { name, testID, text, frame, isVisible } = node;
    return [
      parts.ref && this.refOf(node),
      word(name) + (parts.index && 'index' in node && node.count > 1 ? `[${node.index}]` : ''),
      testID && `#${word(testID)}`,
      parts.text && text && quote(cut(this.vault.redact(text), MAX_TEXT_CHARS)),
      parts.frame && (frame ? this.frame(frame) + (isVisible ? '' : ' off screen') : 'not shown'),
    ]
      .filter(Boolean)
      .join(' ');
  }

  /** Its style and props, to go at the end of its line. */
  values({ style, props }: ComponentNode): string {
    const hasProps = Object.keys(props ?? {}).length > 0;
    return (style ? ` style ${this.json(style)}` : '') + (hasProps ? ` props ${this.json(props)}` : '');
  }

  tree(nodes: ComponentNode[], parts: LineParts): string[] {
    return nodes.map((node) => ' '.repeat(node.depth) + this.line(node, parts) + this.values(node));
  }

  /** The node for a JSON result. */
  data({ id: _id, key: _key, ...node }: ComponentNode, ref?: string): object {
    return this.vault.redactData({ ref, ...node, frame: node.frame && this.screen.space.rectToPixels(node.frame) });
  }

  /** The same, without its ref, text and frame. */
  structure({ name, depth, props, style }: ComponentNode): object {
    return this.vault.redactData({ name, depth, props, style });
  }

  /** The raised keyboard, the app's standing notices, and whether the keyboard covers `subject`. */
  notes(subject?: Rect): string[] {
    const { keyboard, app } = this.screen;
    const isCovered = keyboard && subject && contains(keyboard, centreOf(subject));
    const keyboardNote = keyboard
      ? [`The keyboard is up at ${this.frame(keyboard)}${isCovered ? ' and covers this: it cannot be tapped' : ''}.`]
      : [];
    return [...keyboardNote, ...app.notices].map((note) => `note ${note}`);
  }
}

/** The one place that best stands for a component: where the app put it, or else its own JSX. */
export function briefSource({ usedAt, rendersAt }: Sources = {}): string {
  const place = usedAt?.file ? usedAt : (rendersAt ?? usedAt);
  return place ? `  ${placeText(place)}` : '';
}
