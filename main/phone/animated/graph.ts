import type { Props } from '../ui/view.ts';
import type { AnimationConfig } from './curves.ts';

/** A node as Animated describes it to the native side. Which members it has depends on `type`. */
export interface NodeConfig {
  type: string;
  value: number;
  offset: number;
  input: number & number[];
  inputRange: number[];
  outputRange: (number | string)[];
  outputType: string | null;
  extrapolateLeft: string;
  extrapolateRight: string;
  modulus: number;
  min: number;
  max: number;
  r: number;
  g: number;
  b: number;
  a: number;
  style: Record<string, number>;
  props: Record<string, number>;
  transforms: { type: string; property: string; nodeTag: number; value: number }[];
  toValue: number;
  animationId: number;
  animationConfig: AnimationConfig;
}

export interface AnimatedNode extends NodeConfig {
  parent?: number;
  children: Set<number>;
  /** What a diffclamp or a tracking node saw last. */
  lastInput?: number;
}

const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/gi;
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  addition: (a, b) => a + b,
  subtraction: (a, b) => a - b,
  multiplication: (a, b) => a * b,
  division: (a, b) => a / b,
};
const packed = (channels: number[]) =>
  channels.reduce((argb, channel) => (argb << 8) | Math.max(0, Math.min(255, Math.round(channel))), 0);

function interpolate(
  { inputRange, outputRange, outputType, extrapolateLeft, extrapolateRight }: NodeConfig,
  input: number,
): unknown {
  const at = inputRange.slice(1, -1).filter((edge) => edge < input).length;
  const [[low = 0, high = 0], [from = 0, to = 0]] = [inputRange.slice(at), outputRange.slice(at)];
  const outside = input < low ? extrapolateLeft : input > high ? extrapolateRight : undefined;
  if (outside === 'identity') return input;
  const exact = low === high ? Number(input > low) : (input - low) / (high - low);
  const share = outside === 'clamp' ? Number(input > high) : exact || 0;
  const mix = (a: number, b: number) => (a === b ? a : a + (b - a) * share);
  if (outputType === 'color')
    return packed([24, 16, 8, 0].map((shift) => mix((Number(from) >>> shift) & 255, (Number(to) >>> shift) & 255)));
  if (typeof from !== 'string') return mix(from, Number(to));
  const targets = [...(String(to).match(NUMBER) ?? [])];
  return from.replace(NUMBER, (number) => String(mix(Number(number), Number(targets.shift()))));
}

/** The nodes that Animated has moved to the native side, and their values. */
export class Graph extends Map<number, AnimatedNode> {
  number = (tag = 0): number => Number(this.evaluate(tag));

  evaluate(tag: number): unknown {
    const node = this.get(tag);
    if (!node) return undefined;
    const { number } = this;
    switch (node.type) {
      case 'value':
        return node.value + node.offset;
      case 'interpolation':
        return interpolate(node, number(node.parent));
      case 'modulus':
        return ((number(node.input) % node.modulus) + node.modulus) % node.modulus;
      case 'diffclamp': {
        const input = number(node.input);
        node.value = Math.min(node.max, Math.max(node.min, (node.value || 0) + input - (node.lastInput ?? 0)));
        node.lastInput = input;
        return node.value;
      }
      case 'color':
        return packed([number(node.a) * 255, ...[node.r, node.g, node.b].map(number)]);
      case 'transform':
        return node.transforms.map((step) => ({
          [step.property]: step.type === 'animated' ? this.evaluate(step.nodeTag) : step.value,
        }));
      case 'object':
        return this.#resolve(node.value);
      case 'style':
        return this.#props(node.style);
      case 'props':
        return this.#props(node.props);
      default:
        return node.input.map(number).reduce(ARITHMETIC[node.type] ?? ((first) => first));
    }
  }

  /** The node and every node that depends on it. */
  downstream(tag: number, found = new Set<number>()): Set<number> {
    if (found.has(tag)) return found;
    found.add(tag);
    for (const child of this.get(tag)?.children ?? []) this.downstream(child, found);
    return found;
  }

  /** Styles are flattened into the props, as Fabric has them. */
  #props(tags: Record<string, number>): Props {
    const props: Props = {};
    for (const [name, tag] of Object.entries(tags))
      if (this.has(tag))
        Object.assign(props, this.get(tag)?.type === 'style' ? this.evaluate(tag) : { [name]: this.evaluate(tag) });
    return props;
  }

  #resolve(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#resolve(item));
    if ('nodeTag' in value) return this.evaluate(Number(value.nodeTag));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#resolve(item)]));
  }
}
