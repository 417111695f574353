// What native views and pages have in common when they are described.
import type { Rect } from '../../../shared/geometry.ts';

/** Icon fonts draw their glyphs from the private use areas. */
export const hasWords = (shown: string): boolean =>
  /[^\s\ue000-\uf8ff]/.test(shown.replace(/[\udb80-\udbff][\udc00-\udfff]/g, ''));

/** The end of an address tells images apart; its query is long, and often signed. */
export function shortSource(address?: string): string | undefined {
  if (!address || /^(data|blob):/.test(address)) return address?.split(/[;,]/)[0] || undefined;
  return /unstable_path=[^&]*%2F([^&?]+)/.exec(address)?.[1] ?? address.split('?')[0]?.split('/').slice(-2).join('/');
}

/** JSON leaves out what is undefined. */
export const flag = (value: unknown): true | undefined => (value ? true : undefined);

export const area = ({ width, height }: Rect): number => width * height;

/** The share of a frame that is visible, when it is less than all. */
export function shownShare(frame: Rect, visible?: Rect): number | undefined {
  const share = visible ? Math.round((100 * area(visible)) / area(frame)) / 100 : 0;
  return share < 1 ? share : undefined;
}

/** The label of an element that shows these texts. */
export const joinTexts = (texts: string[]): string => texts.join(' · ');
