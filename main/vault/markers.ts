import { markerOf } from '../../shared/network/secret.ts';
import type { Span } from './matcher.ts';

const MARKER = /\[secret:[\w.-]+\]/g;

export const handleIn = (marker: string): string => marker.replace(/^\[secret:(.*)\]$/, '$1');

export const handlesIn = (text: string): string[] => Array.from(text.matchAll(MARKER), ([marker]) => handleIn(marker));

/** Replaces the spans, joining those that overlap. Markers already there are left whole, so that masking twice changes nothing. */
export function mask(text: string, spans: (Span & { isNumber?: boolean })[]): string {
  if (!spans.length) return text;
  const markers = Array.from(text.matchAll(MARKER), ({ 0: marker, index }) => ({
    start: index,
    end: index + marker.length,
    handle: '',
    isNumber: false,
  }));
  let masked = '';
  let at = 0;
  for (const { start, end, handle, isNumber } of [...markers, ...spans].sort(
    (a, b) => a.start - b.start || b.end - a.end,
  )) {
    if (start >= at)
      masked += handle
        ? text.slice(at, start) + (isNumber ? `"${markerOf(handle)}"` : markerOf(handle))
        : text.slice(at, end);
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}
