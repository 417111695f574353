// Tesseract wants dark text on a light page. A screen has text of any colour on surfaces of any colour.
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Neighbours this alike belong to one surface, which lets it have a gradient. */
const SURFACE_STEP = 3;
/** Larger than any glyph, smaller than a button. */
const MIN_SURFACE_PX = 2500;
/** A stretch this short between two surfaces is their smoothed edge; one this long is a rule. */
const MAX_EDGE_PX = 6;
const MIN_RULE_PX = 200;
const CONTRAST = 2.2;
const PIXELS_PER_TURN = 300_000;

const Mark = { Unseen: 0, Detail: 1, Surface: 2 };

/** Marks the large areas of even colour. */
async function findSurfaces(grey: Uint8Array, width: number): Promise<Uint8Array> {
  const marks = new Uint8Array(grey.length);
  const area = new Int32Array(grey.length);
  let size = 0;
  let work = 0;
  const join = (from: number, to: number) => {
    if (marks[to] !== Mark.Unseen || Math.abs((grey[from] ?? 0) - (grey[to] ?? 0)) > SURFACE_STEP) return;
    marks[to] = Mark.Detail;
    area[size++] = to;
  };
  for (let seed = 0; seed < grey.length; seed++) {
    size = 0;
    join(seed, seed);
    for (let next = 0; next < size; next++) {
      const at = area[next] ?? 0;
      if (at % width > 0) join(at, at - 1);
      if (at % width < width - 1) join(at, at + 1);
      if (at >= width) join(at, at - width);
      if (at + width < grey.length) join(at, at + width);
      if (++work % PIXELS_PER_TURN === 0) await nextTurn();
    }
    if (size >= MIN_SURFACE_PX) for (let next = 0; next < size; next++) marks[area[next] ?? 0] = Mark.Surface;
  }
  return marks;
}

/** Turns every surface white, and whatever is drawn on one as dark as it differs from it. */
export async function inkOf(grey: Uint8Array, width: number): Promise<Uint8Array> {
  const marks = await findSurfaces(grey, width);
  const ink = new Uint8Array(grey.length).fill(255);
  for (let start = 0; start < grey.length; start++) {
    if (marks[start] === Mark.Surface) continue;
    const rowEnd = start - (start % width) + width;
    let end = start;
    while (end < rowEnd && marks[end] !== Mark.Surface) end++;
    const right = end < rowEnd ? grey[end] : undefined;
    const left = (start % width ? grey[start - 1] : right) ?? 255;
    const isEdge = end - start <= MAX_EDGE_PX && Math.abs(left - (right ?? left)) > 4 * SURFACE_STEP;
    // A row with no surface at all lies on a photo, and is left as it is.
    if (end - start === width) ink.set(grey.subarray(start, end), start);
    else if (!isEdge && end - start < MIN_RULE_PX)
      for (let at = start; at < end; at++) ink[at] = Math.max(0, 255 - CONTRAST * Math.abs((grey[at] ?? 0) - left));
    start = end - 1;
  }
  return ink;
}
