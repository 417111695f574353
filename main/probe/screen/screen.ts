import { intersect, type Rect } from '../../../shared/geometry.ts';
import { isPress, PRESS_TOPIC, type Reaction, type ScreenApi } from '../../../shared/probe/screen.ts';
import type { Landing, ScreenSnapshot } from '../../../shared/screen.ts';
import { RECENT_CHANGE_MS } from '../../../shared/settling.ts';
import { clearTimer, setTimer, uptimeMs } from '../builtins.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { TAG, type Fiber } from '../react/fiber.ts';
import { currentRoute } from '../react/route.ts';
import { findControls } from './controls.ts';
import { Edits } from './edits.ts';
import { describeElements } from './elements.ts';
import { gripAt, trialSpots } from './grips.ts';
import {
  isRun,
  isText,
  KEYBOARD_BAR_WINDOW,
  ROOT_WINDOW,
  type HostNode,
  type HostPlatform,
  type HostTree,
} from './host-tree.ts';
import { runsUnder } from './kinds.ts';
import { frontFrames, landingOf } from './landing.ts';
import { openWindows } from './layers.ts';
import { LiveProps } from './live-props.ts';
import { choosePages, unseenPagers, watchPagers } from './pagers.ts';
import { withHostTree } from './platform.ts';
import { Reactions } from './reactions.ts';
import { dispatchCommand, tagOf } from './renderers.ts';
import { reportRoutes } from './routes.ts';
import { Rows } from './rows.ts';
import { reveal, scrollTo, seekRow } from './scrolling.ts';
import { nextSign, settle } from './settle.ts';
import { createTextReader } from './shown-texts.ts';
import { SystemSigns } from './system.ts';

interface TextInputState {
  currentlyFocusedInput(): unknown;
  blurTextInput(input: unknown): void;
}

const MAX_REACTIONS = 100;
/** Presses are held back no longer than this, even if the engine never comes back. */
const MAX_HOLD_MS = 8000;
/** Commits that follow each other this closely, with no action to explain them, are taken to go on. */
const LOOP_GAP_MS = 400;

/** The view with this key, or the run with it and the text that holds that. */
function find(nodes: HostNode[], key: string): { node?: HostNode; run?: Fiber } {
  const node = nodes.find((other) => other.key === key);
  for (const text of node ? [] : nodes.filter(({ name }) => isText(name))) {
    const run = runsUnder(text.fiber).find(({ stateNode }) => tagOf(stateNode) === key);
    if (run) return { node: text, run };
  }
  return { node };
}

/** The keys of a view or a run and of those around it, nearest first. */
function keysAround(nodes: HostNode[], key: string): string[] {
  const { node, run } = find(nodes, key);
  const keys = [key];
  for (let outer = run?.return; outer && !isText(outer.type); outer = outer.return)
    if (isRun(outer.type)) keys.push(tagOf(outer.stateNode) ?? '');
  for (let outer = run ? node : node?.parent; outer; outer = outer.parent) keys.push(outer.key);
  return keys;
}

function notesOn(tree: HostTree, platform: HostPlatform, unsized: HostNode[]): string[] {
  const notes = [...(platform.notes ?? [])];
  if (!tree.complete) notes.push('The screen is too large to read whole; its end is missing.');
  const hasLogBox = tree.all.some((node) => node.inLogBox && isText(node.name));
  if (hasLogBox)
    notes.push('LogBox is showing; its own controls are not listed. logbox {action: "dismiss"} reads and closes it.');
  if (unsized.length)
    notes.push(
      `Left out for having no size, perhaps not laid out yet: ${unsized.length} element${unsized.length > 1 ? 's' : ''}.`,
    );
  return notes;
}

/** The keys alone: the app's own bar on top of them takes touches. */
function belowBar(keyboard: Rect | undefined, { windows }: HostTree): Rect | undefined {
  const bar = windows.find(({ name }) => name === KEYBOARD_BAR_WINDOW)?.nodes[0]?.frame;
  return keyboard && bar ? intersect(keyboard, { ...keyboard, y: bar.y + bar.height }) : keyboard;
}

export function createScreen(context: ProbeContext): ScreenApi {
  const { modules, react, activity } = context;
  const reactions = new Reactions(context);
  const liveProps = new LiveProps(context, reactions);
  const rows = new Rows();
  const system = new SystemSigns(context);
  const edits = new Edits(reactions, system);
  const watchRoutes = reportRoutes(context);
  const reacted = { add: (listener: () => void) => reactions.events.add(() => listener()) };
  let lastTree: HostTree | undefined;
  let seen: Reaction[] = [];
  /** The tree that the action's touch is aimed by, and where the touches since then have landed in it. */
  let aim: { tree?: HostTree; landings: (Landing | undefined)[] } = { landings: [] };
  let lastSeen: string[] = [];
  let changedAt = -Infinity;
  let commitsInARow = 0;

  const inputState = () => modules.defaultOf<TextInputState>('Libraries/Components/TextInput/TextInputState.js');
  const focusedKey = () => tagOf(inputState()?.currentlyFocusedInput());

  const withLiveTree = <Result>(use: (tree: HostTree, platform: HostPlatform) => Result) =>
    withHostTree(context, (tree, platform) => {
      tree.isRtl = modules.nativeConstants<{ isRTL: boolean }>('I18nManager').isRTL;
      liveProps.applyTo(tree);
      return use(tree, platform);
    });

  const withNode = (key: string, use: (node: HostNode, tree: HostTree) => boolean) =>
    withLiveTree((tree) => {
      const { node } = find(tree.all, key);
      return node !== undefined && use(node, tree);
    });

  watchPagers(context, reactions.raw);
  context.native.keyboard = (screen) => system.keyboard(screen);
  context.native.focusedBarId = () => {
    const key = focusedKey();
    const isFocused = ({ tag, stateNode }: Fiber) => tag === TAG.hostComponent && tagOf(stateNode) === key;
    const field = react
      .roots()
      .map((root) => react.find(root, isFocused))
      .find(Boolean);
    return field?.memoizedProps?.inputAccessoryViewID;
  };
  reactions.raw.add((event) => {
    if (event.eventName === 'topTouchStart' && aim.landings.length < 2) aim.landings.push(landingOf(event, aim.tree));
  });
  react.commits.add(() => {
    commitsInARow = uptimeMs() - changedAt < LOOP_GAP_MS ? commitsInARow + 1 : 0;
    changedAt = uptimeMs();
  });
  // The end of a touch proves nothing: a long press may have opened a dialog by then.
  reactions.fingersDown.add(() => system.confirmInFront());
  reactions.events.add(({ event, key }) => {
    changedAt = uptimeMs();
    if (seen.length >= MAX_REACTIONS || seen.some((other) => other.event === event && other.keys[0] === key)) return;
    const reaction = { event, keys: keysAround(lastTree?.all ?? [], key) };
    seen.push(reaction);
    if (isPress(reaction)) context.report(PRESS_TOPIC, reaction);
  });

  /** Reanimated moves views with no sign that the probe could see. */
  const hasJustChanged = () =>
    uptimeMs() - changedAt < (commitsInARow >= 2 ? LOOP_GAP_MS : RECENT_CHANGE_MS) ||
    reactions.isAnimating ||
    '__reanimatedModuleProxy' in appGlobal;

  const read = (justChanged = hasJustChanged()) =>
    withLiveTree((tree, platform): ScreenSnapshot => {
      lastTree = tree;
      aim.tree ??= tree;
      reactions.watch();
      const { width, height } = tree.screen;
      const keyboard = belowBar(system.keyboard(tree.screen), tree);
      const unsized: HostNode[] = [];
      const { typed, watchesPresses } = reactions;
      const isUncertain = platform.isUncertain?.bind(platform);
      const elements = describeElements(
        tree,
        { focusedKey: focusedKey(), typed, keyboard, watchesPresses, isUncertain },
        unsized,
      );
      const fibers = new Map(tree.all.map(({ key, fiber }) => [key, fiber]));
      rows.identify(elements, ({ key, inText }) => fibers.get(inText ?? key));
      lastSeen = elements.filter((element) => element.seen).map(({ key }) => key);
      const [front] = openWindows(tree);
      const top = front?.name;
      const frames = frontFrames(tree, platform);
      const route = currentRoute(react);
      if (route) watchRoutes();
      return {
        size: { width, height },
        route,
        elements,
        notes: notesOn(tree, platform, unsized),
        keyboard,
        overlay: top === ROOT_WINDOW ? undefined : top,
        hiddenScreens: tree.hiddenScreens || undefined,
        obscured: system.obscured(tree.windows.length > 1),
        justChanged,
        frames: frames && {
          ...frames,
          hasUnseenPage: unseenPagers(tree, front, context.native).length > 0 || undefined,
        },
      };
    });

  return {
    readScreen: () => read(),
    readTexts: createTextReader(context, reactions, system),
    beginAction() {
      activity.reset();
      edits.reset();
      seen = [];
      aim = { landings: [] };
      reactions.heldUntil = 0;
      return read();
    },
    holdBackPresses() {
      seen = [];
      reactions.heldUntil = uptimeMs() + MAX_HOLD_MS;
    },
    settle(options) {
      const { after } = options;
      const busyWith = () =>
        after && !seen.some(({ event }) => event === after) ? `waiting for the ${after}` : activity.busyWith;
      return settle(
        {
          read,
          busyWith,
          wasSeen: lastSeen,
          fades: () => liveProps.fades,
          isAsleep: () => system.isInBackground,
          signs: [activity.changes, reacted, system.changes],
        },
        options,
      ).then((settled) => {
        activity.endAction();
        reactions.heldUntil = 0;
        if (!settled.busyWith && !options.ignore?.length) commitsInARow = 0;
        // Of several touches, one may be the user's own.
        return { ...settled, reactions: seen, landing: aim.landings.length === 1 ? aim.landings[0] : undefined };
      });
    },
    awaitChange: (timeoutMs) => nextSign([react.commits, reacted, system.changes], timeoutMs),
    awaitFocus: (key, timeoutMs) =>
      new Promise((resolve) => {
        if (focusedKey() === key) return resolve(true);
        const finish = (focused: boolean) => {
          stop();
          clearTimer(timer);
          resolve(focused);
        };
        const stop = reactions.events.add(
          (reaction) => reaction.event === 'focus' && reaction.key === key && finish(true),
        );
        const timer = setTimer(() => finish(false), timeoutMs);
      }),
    focusInput: (key) =>
      withNode(key, ({ fiber }) => {
        dispatchCommand(modules, fiber, 'focus', []);
        return true;
      }),
    awaitEdits: (count, quietMs) => edits.until(count, quietMs),
    writeText: (key, text) =>
      withNode(key, ({ props, fiber }) => {
        const {
          mostRecentEventCount: eventCount = 0,
          maxLength,
          onChange,
        } = props as { mostRecentEventCount?: number; maxLength?: number; onChange?: (event: object) => void };
        const kept = text.slice(0, maxLength);
        dispatchCommand(modules, fiber, 'setTextAndSelection', [eventCount, kept, kept.length, kept.length]);
        reactions.remember(key, kept);
        onChange?.({ nativeEvent: { text: kept, eventCount, target: Number(key) }, persist() {} });
        return true;
      }),
    blurInput() {
      const input = inputState()?.currentlyFocusedInput();
      if (input) inputState()?.blurTextInput(input);
      return Boolean(input);
    },
    reveal: (key) =>
      withNode(key, (node, { screen }) => reveal(modules, node, system.keyboard(screen)?.y ?? screen.height)),
    scrollTo: (key, offset) => withNode(key, (node) => scrollTo(modules, node, offset)),
    seekRow: (wanted) => withHostTree(context, (tree) => seekRow(tree, wanted)),
    gripsOf: (key, points, axis) =>
      withLiveTree((tree) => {
        const { node } = find(tree.all, key);
        return points.map((point) => (node ? gripAt(tree, node, point, axis) : 'outside'));
      }),
    trialSpots: (key) =>
      withLiveTree((tree) => {
        const { node, run } = find(tree.all, key);
        return node && reactions.watchesPresses ? trialSpots(tree, node, run) : [];
      }),
    findControls: (component, maxDepth) => withHostTree(context, (tree) => findControls(tree, component, maxDepth)),
    correctFrames(offsets) {
      context.native.offsets = offsets;
      aim = { landings: [] };
      return read();
    },
    choosePages(shownNames, isFinal) {
      const pagers = lastTree ? unseenPagers(lastTree, openWindows(lastTree)[0], context.native) : [];
      choosePages(pagers, shownNames, isFinal, context.native);
      aim = { landings: [] };
      return read();
    },
    confirmInFront: () => system.confirmInFront(),
  };
}
