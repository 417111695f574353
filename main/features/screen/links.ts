// Where to touch a link inside a text, or the element around one. React Native measures only whole texts.
import { centreOf, contains, type Point } from '../../../shared/geometry.ts';
import { SETTLE_TIMEOUT_MS } from '../../../shared/settling.ts';
import type { Action } from '../../apps/action.ts';
import { identify } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Reading } from '../../apps/settle.ts';
import { fold } from '../../apps/screen/words.ts';
import { ToolError } from '../../base/errors.ts';
import { need } from '../../devices/device.ts';

/** Android stretches the frame of a link that wraps to the end of its first line, so only its start is sure. */
const START_POINTS = 6;
const FIRST_TRIALS = 3;

/** The system lists the links of a text for screen readers, each with its frame. */
function fromSystem({ elements }: Screen, link: Element, system?: Screen): Point | undefined {
  const isAlike = ({ label }: Element) => fold(label) === fold(link.label);
  const siblings = elements.filter((other) => other.inText === link.inText && isAlike(other));
  const twins = (system?.elements ?? []).filter(
    (other) =>
      other.kind === 'button' &&
      isAlike(other) &&
      contains(link.frame, centreOf(other.frame)) &&
      other.frame.width < link.frame.width - 1,
  );
  const frame = twins.length === siblings.length ? twins[siblings.indexOf(link)]?.frame : undefined;
  return frame && { x: frame.x + Math.min(START_POINTS, frame.width / 2), y: centreOf(frame).y };
}

/** Touches one point after another while the app's press handlers are held back, until `isMeant` likes who got it. */
async function byTrial(
  action: Action,
  reading: Reading,
  spots: Point[],
  isMeant: (keys: string[]) => boolean,
): Promise<Point | undefined> {
  if (!spots.length) return undefined;
  const touch = need(await action.app.needDevice(action.call), 'touch');
  reading.screen.space.needUpright();
  const ignore = [...reading.looping];
  let found: Point | undefined;
  for (const spot of spots) {
    await action.ask('holdBackPresses');
    await touch.tap(spot, action.call);
    const { reactions } = await action.ask('settle', {
      quietMs: 0,
      timeoutMs: SETTLE_TIMEOUT_MS,
      after: 'touch',
      ignore,
    });
    const keys = reactions.find(({ event }) => event === 'touch')?.keys;
    if (keys && isMeant(keys)) found = spot;
    if (found ?? !keys) break;
  }
  // The receipt is to hold only what the real touch does.
  await action.ask('beginAction');
  return found;
}

const unplaced = (message: string) =>
  new ToolError('not_found', `${message} No press handler ran.`, { hint: 'Take a screenshot and tap by x and y.' });

/** The likeliest points are tried first, because the system's tree is slow to read. Where no trial is safe, it is believed. */
export async function pointOfLink(
  action: Action,
  reading: Reading,
  link: Element,
  readSystem: () => Promise<Screen | undefined>,
): Promise<Point> {
  const spots = await action.ask('trialSpots', link.key);
  const tryOut = (points: Point[]) => byTrial(action, reading, points, (keys) => keys.includes(link.key));
  let found = await tryOut(spots.slice(0, FIRST_TRIALS));
  if (found) return found;
  const listed = fromSystem(reading.screen, link, await readSystem());
  const inReach = listed && (await action.ask('gripsOf', link.key, [listed], 'y'))[0] !== 'outside' ? [listed] : [];
  found = spots.length ? await tryOut([...inReach, ...spots.slice(FIRST_TRIALS)]) : inReach[0];
  if (!found) throw unplaced(`${identify(link, action.format)} is somewhere in a text, and its place was not found.`);
  return found;
}

/** For an element whose point lies on a text with links. Where no trial is safe, the receipt says whose handler ran. */
export async function pointBesideLinks(action: Action, reading: Reading, element: Element, at: Point): Promise<Point> {
  const spots = await action.ask('trialSpots', element.key);
  if (!spots.length) return at;
  const links = reading.screen.elements.filter(({ inText }) => inText).map(({ key }) => key);
  const isMeant = (keys: string[]) => keys.includes(element.key) && !keys.some((key) => links.includes(key));
  const found = await byTrial(action, reading, spots, isMeant);
  if (!found) throw unplaced(`Links take the touches on all of ${identify(element, action.format)}.`);
  return found;
}
