import { centreOf, contains } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { readScreen, type Screen } from './screen.ts';

const HAS_OWN_CONTENT = new Set<string | undefined>(['webview', 'map', 'picker']);

/**
 * What the system's tree shows inside the web views, maps and pickers on a screen, which React knows nothing of.
 * Undefined, at no cost, when there are none.
 */
export async function readNativeContent({ app, source, elements }: Screen, call: Call): Promise<Screen | undefined> {
  const holders = source === 'runtime' ? elements.filter(({ role, seen }) => seen && HAS_OWN_CONTENT.has(role)) : [];
  if (!holders.length || !app.device?.accessibility) return undefined;
  const native = await readScreen(app, call, { native: true, lenient: true });
  const inside = native.elements.filter(({ frame }) =>
    holders.some((holder) => contains(holder.frame, centreOf(frame))),
  );
  // The app's own views over a map are judged by the app's tree, which knows their opacity.
  const isOwn = (label: string) => elements.some((own) => own.label === label || own.texts?.includes(label));
  return { ...native, elements: inside.filter(({ label }) => !label || !isOwn(label)) };
}
