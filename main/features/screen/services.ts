import { watchRoutes } from '../../apps/screen/routes.ts';
import { Images } from '../../imaging/images.ts';
import { Ocr } from '../../imaging/ocr.ts';
import type { Core } from '../core.ts';

export function createScreenServices({ runtimes, timeline }: Core) {
  watchRoutes(runtimes, timeline);
  return { images: new Images(), ocr: new Ocr() };
}
