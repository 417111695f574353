import { isDeepStrictEqual } from 'node:util';
import { centreOf, contains, type Point } from '../../../shared/geometry.ts';
import { asNative, type Action } from '../../apps/action.ts';
import { identify } from '../../apps/screen/format.ts';
import { readNativeContent } from '../../apps/screen/native-content.ts';
import { readScreen, type Element, type Screen } from '../../apps/screen/screen.ts';
import { fold } from '../../apps/screen/words.ts';
import type { Reading } from '../../apps/settle.ts';
import { ToolError } from '../../base/errors.ts';
import { quote } from '../../base/text.ts';
import { approach, type Approached } from './approach.ts';
import { pointBesideLinks, pointOfLink } from './links.ts';
import { isExactMatch, notFound, pickControl, touchPoint, type Selector } from './locate.ts';
import type { ToolContext } from './services.ts';
import { joinWords, type OcrLine, type OcrText } from '../../imaging/ocr.ts';

type Strategy = 'auto' | 'fiber' | 'accessibility' | 'ocr' | 'coordinate';

/** It has no element for a point, or for text that only OCR saw. */
export interface TapTarget extends Approached {
  at: Point;
  /** As results call it. */
  name: string;
  /** Who found it, when the tree that was read first did not. */
  foundBy?: 'the accessibility tree' | 'OCR';
}

/** Whole labels first, then runs of whole words. */
function phrasesIn(lines: OcrLine[], text: string): OcrText[] {
  const bare = (phrase: string) => fold(phrase).replace(/^[.,:;"'(]+|[.,:;"')!?]+$/g, '');
  const wanted = bare(text);
  const whole = lines.filter((line) => bare(line.text) === wanted);
  const length = wanted.split(' ').length;
  return whole.length
    ? whole
    : lines
        .flatMap(({ words }) => words.map((_word, at) => joinWords(words.slice(at, at + length))))
        .filter((run) => bare(run.text) === wanted);
}

async function findByOcr(
  { app, space, keyboard }: Screen,
  { text = '', index }: Selector,
  { ocr, call }: ToolContext,
): Promise<Point | undefined> {
  const lines = await ocr.read(await app.pictures.take(call, { wasRead: true }), call);
  const points = phrasesIn(lines, text)
    .map(({ frame }) => centreOf(space.rectToPoints(frame)))
    .filter((point) => !(keyboard && contains(keyboard, point)));
  if (points.length < 2 || index !== undefined) return points[index ?? 0];
  const places = points.map((point) => space.toPixels(point)).map(({ x, y }) => `(${x},${y})`);
  throw new ToolError('ambiguous', `OCR reads ${quote(text)} at ${places.join(', ')}.`, {
    hint: 'Give x and y, or a zero-based index.',
  });
}

/** The system's tree, if there is one that can be read. */
async function systemScreen({ app }: Screen, { call }: ToolContext): Promise<Screen | undefined> {
  const screen = app.device?.accessibility && (await readScreen(app, call, { native: true, lenient: true }));
  return screen?.source === 'accessibility' ? screen : undefined;
}

/** Where the tree gives only an estimate, or no frame at all, asks the system's tree. */
async function exactPoint(action: Action, before: Reading, element: Element, context: ToolContext): Promise<Point> {
  const { screen } = before;
  const at = touchPoint(element, action.format);
  if (element.inText) return pointOfLink(action, before, element, () => systemScreen(screen, context));
  if (element.overLinks) return pointBesideLinks(action, before, element, at);
  if (!element.approximate) return at;
  const names = [element.label, ...(element.aliases ?? [])].filter(Boolean).map(fold);
  const twins = (await systemScreen(screen, context))?.elements.filter(
    ({ label, testID, touchAt }) =>
      touchAt && (element.testID ? testID === element.testID : names.includes(fold(label))),
  );
  const distance = ({ touchAt = at }: Element) => Math.hypot(touchAt.x - at.x, touchAt.y - at.y);
  return twins?.sort((a, b) => distance(a) - distance(b))[0]?.touchAt ?? at;
}

/** Looks in the app's tree, then in the system's, then at the pixels. */
export async function findTarget(
  action: Action,
  selector: Selector,
  { strategy, maxDepth }: { strategy: Strategy; maxDepth?: number },
  context: ToolContext,
): Promise<TapTarget> {
  const { format, start } = action;
  const { ref, component, text, testID } = selector;
  const refKey = ref && context.apps.refs.lookup(ref).key;
  const isInTree = strategy !== 'ocr' && start.screen.source !== 'pixels';
  const { before, element, cleared }: Approached = isInTree
    ? await approach(action, { kind: 'control', selector, refKey, maxDepth })
    : { before: start };
  const { screen } = before;
  const mayFallBack = strategy === 'auto' && !ref && !component && !screen.inFront;
  // The whole label may be inside a web view or a map.
  const isPartial = element && text && mayFallBack && !isExactMatch(element, text);
  const inside = isPartial ? await readNativeContent(screen, context.call) : undefined;
  if (element && !(text && inside?.elements.some((other) => isExactMatch(other, text)))) {
    const at = await exactPoint(action, before, element, context);
    return { before, element, cleared, at, name: identify(element, format) };
  }

  const native = mayFallBack && screen.source === 'runtime' ? await systemScreen(screen, context) : undefined;
  const found = native && pickControl(native, selector, format);
  if (found)
    return {
      before: asNative(before, native),
      element: found,
      name: identify(found, format),
      at: touchPoint(found, format),
      foundBy: 'the accessibility tree',
    };

  const mayRead = text && !testID && (strategy === 'ocr' || mayFallBack);
  const at = mayRead ? await findByOcr(screen, selector, context) : undefined;
  if (!at || !text) throw notFound(screen, selector, format);
  const { x, y } = screen.space.toPixels(at);
  return { before, at, name: `${quote(text)} at (${x},${y})`, foundBy: 'OCR' };
}

/** A point that was copied from an element's line goes with the element when the check of the frames moves that. */
function movedWithElement(pixel: Point, listed: Screen, checked: Screen): Point {
  const pointOf = ({ touchAt }: Element) => touchAt && listed.space.toPixels(touchAt);
  const source = listed.elements.findLast((element) => isDeepStrictEqual(pointOf(element), pixel));
  const now = checked.elements.find(({ key }) => key === source?.key);
  const hasNewOffset = !isDeepStrictEqual(listed.frames?.offset, checked.frames?.offset);
  const isCorrected = hasNewOffset || source?.approximate !== now?.approximate;
  return (isCorrected && now && pointOf(now)) || pixel;
}

export async function pointTarget(action: Action, given: Point, mayHitKeyboard: boolean): Promise<TapTarget> {
  const { start } = action;
  const before = (await action.checkGeometry(start)) ?? start;
  const { space, keyboard } = before.screen;
  const pixel = movedWithElement(given, start.screen, before.screen);
  const at = space.toPoints(pixel);
  const name = `(${pixel.x},${pixel.y})`;
  if (keyboard && !mayHitKeyboard && contains(keyboard, at))
    throw new ToolError('blocked', `${name} is covered by the keyboard. No touch was sent.`, {
      hint: 'Call dismiss_keyboard first, or add native: true to press the key that is there.',
    });
  return { before, at, name };
}
