import { centreOf, contains, type Point } from '../../../shared/geometry.ts';
import type { Action } from '../../apps/receipt.ts';
import { approach, type Approached } from './approach.ts';
import { identify, isControl } from '../../apps/screen/format.ts';
import { ancestorsOf, descendantsOf, find, fold, listElements, notFound, touchPoint, type Selector } from './locate.ts';
import { readScreen, type Element, type Screen } from '../../apps/screen/screen.ts';
import { ToolError } from '../../base/errors.ts';
import { quote } from '../../base/text.ts';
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

/** A testID often sits on a wrapper around the control. */
function pickControl(screen: Screen, selector: Selector, { format }: Action): Element | undefined {
  const element = find(screen.elements, selector, format);
  if (element?.kind !== 'view' || ancestorsOf(screen, element).some(isControl)) return element;
  const inside = descendantsOf(screen, element).filter(isControl);
  if (inside.length <= 1) return inside[0] ?? element;
  throw new ToolError(
    'ambiguous',
    `${identify(element, format)} is no control itself, and holds ${inside.length}:${listElements(inside, format)}`,
    {
      hint: 'Use the ref of the one you mean.',
    },
  );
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
  { before, call }: Action,
  { text = '', index }: Selector,
  { ocr }: ToolContext,
  within?: Element,
): Promise<Point | undefined> {
  const { app, space, keyboard } = before;
  const lines = await ocr.read(await (await app.needDevice(call)).screenshot(call, true), call);
  const points = phrasesIn(lines, text)
    .map(({ frame }) => centreOf(space.rectToPoints(frame)))
    .filter((point) => (!within || contains(within.frame, point)) && !(keyboard && contains(keyboard, point)));
  if (points.length < 2 || index !== undefined) return points[within ? 0 : (index ?? 0)];
  const places = points.map((point) => space.toPixels(point)).map(({ x, y }) => `(${x},${y})`);
  throw new ToolError('ambiguous', `OCR reads ${quote(text)} at ${places.join(', ')}.`, {
    hint: 'Give x and y, or a zero-based index.',
  });
}

/** The system's tree, if there is one that can be read. */
async function systemScreen({ before: { app }, call }: Action): Promise<Screen | undefined> {
  const screen = app.device?.accessibility && (await readScreen(app, call, { native: true, lenient: true }));
  return screen?.source === 'accessibility' ? screen : undefined;
}

/** Where the tree gives only an estimate, or no frame at all, asks those who know. */
async function exactPoint(action: Action, element: Element, selector: Selector, context: ToolContext): Promise<Point> {
  const { format } = action;
  const at = touchPoint(element, format);
  const { text } = selector;
  if (text && element.links?.some((link) => fold(link).includes(fold(text))) && fold(text) !== fold(element.label)) {
    const link = await findByOcr(action, selector, context, element);
    if (link) return link;
    throw new ToolError(
      'not_found',
      `${quote(text)} is a link inside ${identify(element, format)}, and OCR cannot see where. No touch was sent.`,
      {
        hint: 'Take a screenshot and tap by x and y.',
      },
    );
  }
  if (!element.approximate) return at;
  const names = [element.label, ...(element.aliases ?? [])].filter(Boolean).map(fold);
  const twins = (await systemScreen(action))?.elements.filter(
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
  options: { strategy: Strategy; maxDepth?: number },
  context: ToolContext,
): Promise<TapTarget> {
  const { strategy, maxDepth } = options;
  const { format } = action;
  const pick = (screen: Screen, resolved: Selector) => pickControl(screen, resolved, action);
  const readable = strategy !== 'ocr' && action.before.source !== 'pixels';
  const { element, cleared }: Approached = readable ? await approach(action, selector, { pick, maxDepth }) : {};
  if (element)
    return {
      element,
      cleared,
      name: identify(element, format),
      at: await exactPoint(action, element, selector, context),
    };

  const screen = action.before;
  const mayFallBack = !selector.ref && !selector.component && !screen.inFront;
  const native =
    mayFallBack && strategy === 'auto' && screen.source === 'runtime' ? await systemScreen(action) : undefined;
  const found = native && pick(native, selector);
  if (found) {
    action.turnNative(native);
    return {
      element: found,
      name: identify(found, format),
      at: touchPoint(found, format),
      foundBy: 'the accessibility tree',
    };
  }
  const { text, testID } = selector;
  const at =
    text && !testID && (strategy === 'ocr' || (strategy === 'auto' && mayFallBack))
      ? await findByOcr(action, selector, context)
      : undefined;
  if (!at || !text) throw notFound(screen, selector, format);
  const { x, y } = screen.space.toPixels(at);
  return { at, name: `${quote(text)} at (${x},${y})`, foundBy: 'OCR' };
}
