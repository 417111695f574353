import path from 'node:path';
import { screen, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { intersect, type Rect } from '../../shared/geometry.ts';
import { readOwnJson, writePrivate } from '../base/home.ts';

export const MIN_SIZE = { width: 700, height: 560 };
const USUAL_SIZE = { width: 1440, height: 900 };
/** Less than this on a display is too little to grab. */
const MIN_VISIBLE_PX = 100;

const stored = z.object({
  version: z.literal(1),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  isMaximized: z.boolean(),
});

const fileIn = (home: string) => path.join(home, 'window.json');

/** Where the window was last, unless that display has gone. */
export function recallPlace(home: string): { bounds: Partial<Rect>; isMaximized: boolean } {
  const place = stored.safeParse(readOwnJson(fileIn(home))).data;
  const isInSight =
    place &&
    screen.getAllDisplays().some(({ workArea }) => {
      const { width = 0, height = 0 } = intersect(workArea, place.bounds) ?? {};
      return Math.min(width, height) >= MIN_VISIBLE_PX;
    });
  if (isInSight) return place;
  const { width, height } = screen.getPrimaryDisplay().workArea;
  return {
    bounds: { width: Math.min(width, USUAL_SIZE.width), height: Math.min(height, USUAL_SIZE.height) },
    isMaximized: false,
  };
}

export function rememberPlace(home: string, window: BrowserWindow): void {
  const place: z.infer<typeof stored> = {
    version: 1,
    bounds: window.getNormalBounds(),
    isMaximized: window.isMaximized(),
  };
  writePrivate(fileIn(home), JSON.stringify(place));
}
