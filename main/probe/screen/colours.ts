/** How opaque a colour is, from 0 to 1. One that the system resolves, such as a PlatformColor, counts as opaque. */
export function alphaOf(colour: unknown): number {
  // Reanimated and native components hold colours as ARGB numbers.
  if (typeof colour === 'number') return (colour >>> 24) / 255;
  if (typeof colour !== 'string') return colour ? 1 : 0;
  const text = colour.trim().toLowerCase();
  if (!text || text === 'transparent') return 0;
  if (text.startsWith('#')) {
    if (text.length === 5) return parseInt(text.slice(4), 16) / 15;
    return text.length === 9 ? parseInt(text.slice(7), 16) / 255 : 1;
  }
  const alpha = (/\/([^)]+)\)$/.exec(text) ?? /^\w+\((?:[^,]+,){3}([^)]+)\)$/.exec(text))?.[1];
  return alpha === undefined ? 1 : Math.min(1, parseFloat(alpha) / (alpha.includes('%') ? 100 : 1));
}
