import { FOCUS_TOPIC, isPress, PRESS_TOPIC, type Reaction, type ScreenApi } from '../../../shared/probe/screen.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import { RECENT_CHANGE_MS } from '../../../shared/settling.ts';
import { clearTimer, setTimer, uptimeMs } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import type { Fiber } from '../react/fiber.ts';
import { currentRoute } from '../react/route.ts';
import { Rows } from '../screen/rows.ts';
import { seekIn } from '../screen/scrolling.ts';
import { nextSign, settle } from '../screen/settle.ts';
import { findControls, writeText } from './controls.ts';
import { fiberOf, focusedElement, keyOf, viewport, watchDocument } from './dom.ts';
import { readPage } from './page.ts';
import { watchReactions } from './reactions.ts';
import { gripAt, reveal, scrollTo } from './scrolling.ts';
import { readPageTexts } from './shown-texts.ts';

const MAX_REACTIONS = 100;
const MAX_ANIMATION_MS = 1000;

/** A spinner never ends, and is not waited for. */
const briefAnimations = () =>
  document
    .getAnimations()
    .filter(
      ({ playState, effect }) =>
        playState === 'running' && Number(effect?.getComputedTiming().endTime) <= MAX_ANIMATION_MS,
    );

/** A page has the DOM in place of native views, with or without React. */
export function createWebScreen(context: ProbeContext): ScreenApi {
  const { react, activity, hooks } = context;
  const reactions = watchReactions(context);
  const reacted = { add: (listener: () => void) => reactions.add(() => listener()) };
  const changed = { add: (listener: () => void) => hooks.add(() => watchDocument(listener)) };
  const rows = new Rows();
  let lastSeen: string[] = [];
  let byKey = new Map<string, Element>();
  let seen: Reaction[] = [];
  let changedAt = -Infinity;

  react.commits.add(() => (changedAt = uptimeMs()));
  reactions.add(({ event }) => event === 'focus' && context.report(FOCUS_TOPIC, null));
  reactions.add((reaction) => {
    changedAt = uptimeMs();
    const isRepeat = seen.some(({ event, keys }) => event === reaction.event && keys[0] === reaction.keys[0]);
    if (seen.length >= MAX_REACTIONS || isRepeat) return;
    seen.push(reaction);
    if (isPress(reaction)) context.report(PRESS_TOPIC, reaction);
  });

  function read(): ScreenSnapshot {
    const { byKey: found, ...page } = readPage();
    const { width, height } = viewport();
    byKey = found;
    rows.identify(page.elements, ({ key }) => fiberOf(found.get(key) as Element));
    lastSeen = page.elements.filter((element) => element.seen).map(({ key }) => key);
    return {
      ...page,
      size: { width, height },
      route: currentRoute(react) ?? { path: [location.pathname] },
      justChanged: uptimeMs() - changedAt < RECENT_CHANGE_MS || briefAnimations().length > 0,
    };
  }

  const withElement = (key: string, use: (element: Element) => boolean) => {
    const element = byKey.get(key);
    return Boolean(element?.isConnected && use(element));
  };

  function busyWith(after?: Reaction['event']): string | undefined {
    if (after && !seen.some(({ event }) => event === after)) return `waiting for the ${after}`;
    const [animation] = activity.busyWith ? [] : briefAnimations();
    if (animation) {
      const end = activity.begin('an animation', { maxMs: MAX_ANIMATION_MS });
      animation.finished.then(end, end);
    }
    return activity.busyWith;
  }

  return {
    readScreen: read,
    readTexts: readPageTexts,
    beginAction() {
      activity.reset();
      seen = [];
      return read();
    },
    settle: (options) =>
      settle(
        { read, wasSeen: lastSeen, busyWith: () => busyWith(options.after), signs: [activity.changes, reacted] },
        options,
      ).then((settled) => {
        activity.endAction();
        return { ...settled, reactions: seen };
      }),
    awaitChange: (timeoutMs) => nextSign([changed, reacted], timeoutMs),
    awaitFocus: (key, timeoutMs) =>
      new Promise((resolve) => {
        const hasFocus = () => focusedElement() === byKey.get(key);
        if (hasFocus()) return resolve(true);
        const finish = () => {
          stop();
          clearTimer(timer);
          resolve(hasFocus());
        };
        const stop = reactions.add(() => hasFocus() && finish());
        const timer = setTimer(finish, timeoutMs);
      }),
    focusInput: (key) =>
      withElement(key, (field) => {
        (field as HTMLElement).focus();
        return true;
      }),
    awaitEdits: () => undefined,
    writeText: (key, text) => withElement(key, (field) => writeText(field, text)),
    blurInput() {
      const field = focusedElement();
      const isInput =
        field !== undefined && read().elements.some(({ key, kind }) => kind === 'input' && key === keyOf(field));
      if (isInput) field.blur();
      return isInput;
    },
    reveal: (key) => withElement(key, reveal),
    scrollTo: (key, offset) => withElement(key, (element) => scrollTo(element, offset)),
    seekRow(wanted) {
      const lists: Parameters<typeof seekIn>[0] = [];
      for (const { key, scroll, touchAt } of read().elements) {
        const fiber: Fiber | undefined = scroll && touchAt && fiberOf(byKey.get(key) as Element);
        if (fiber && scroll) lists.push({ key, fiber, scroll });
      }
      return seekIn(lists, wanted);
    },
    gripsOf(key, points, axis) {
      const element = byKey.get(key);
      return points.map((point) => (element ? gripAt(element, point, axis) : 'outside'));
    },
    // A page measures its links, so no touch is ever a trial.
    trialSpots: () => [],
    holdBackPresses() {},
    findControls: (component, maxDepth) => findControls(react, component, maxDepth),
    // A browser's frames are exact, and a page has no native pager.
    correctFrames: read,
    choosePages: read,
    confirmInFront() {},
  };
}
