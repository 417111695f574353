import type { Props } from './fiber.ts';

function mergeInto(merged: Props, style: unknown): Props {
  if (Array.isArray(style)) for (let index = 0; index < style.length; index++) mergeInto(merged, style[index]);
  else if (style) Object.assign(merged, style);
  return merged;
}

/** A style prop as one object. A plain one is not copied, so the result is only for reading. */
export function flatStyle(style: unknown): Props {
  if (Array.isArray(style)) return mergeInto({}, style);
  return typeof style === 'object' && style !== null ? (style as Props) : {};
}
