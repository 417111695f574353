import type { Reaction, ScreenApi } from '../../../shared/probe/screen.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import type { ProbeContext } from '../context.ts';
import { currentRoute } from '../react/route.ts';
import { describeElements } from './elements.ts';
import { dispatchCommand, fabricPlatform } from './fabric.ts';
import { readHostTree, type HostNode, type HostTree } from './host-tree.ts';
import { Reactions } from './reactions.ts';
import { settle } from './settle.ts';

const MAX_REACTIONS = 100;

export function createScreen(context: ProbeContext): ScreenApi {
  const { modules, react, activity } = context;
  const reactions = new Reactions(context);
  let tree: HostTree | undefined;
  let seen: Reaction[] = [];

  const nodeOf = (key: string) => tree?.all.find((node) => node.key === key);

  reactions.events.add(({ event, key }) => {
    const keys = [key];
    for (let node: HostNode | undefined = nodeOf(key)?.parent; node; node = node.parent) keys.push(node.key);
    if (seen.push({ event, keys }) > MAX_REACTIONS) seen.shift();
  });

  function focusedKey(): string | undefined {
    type Focused = { __nativeTag?: number; _nativeTag?: number } | null;
    const input = modules
      .defaultOf<{ currentlyFocusedInput(): Focused }>('Libraries/Components/TextInput/TextInputState.js')
      ?.currentlyFocusedInput();
    return input ? String(input.__nativeTag ?? input._nativeTag) : undefined;
  }

  function read(): ScreenSnapshot {
    const platform = fabricPlatform(modules);
    if (!platform) throw new Error('this app does not render with React Native’s Fabric renderer');
    tree = readHostTree(react.roots(), platform);
    const notes: string[] = [];
    if (!tree.complete) notes.push('The screen is too large to read whole; its end is missing.');
    if (tree.all.some((node) => node.inLogBox && node.name === 'RCTText'))
      notes.push('LogBox is showing; its own controls are not listed.');
    const { width, height } = platform.screen;
    return {
      size: { width, height },
      route: currentRoute(react),
      elements: describeElements(tree, { focusedKey: focusedKey(), typed: reactions.typed }),
      notes,
    };
  }

  return {
    readScreen: read,
    beginAction() {
      reactions.watchPresses();
      activity.reset();
      seen = [];
      return read();
    },
    settle(options) {
      const { after } = options;
      const busyWith = () =>
        after && !seen.some(({ event }) => event === after) ? `waiting for the ${after}` : activity.busyWith;
      return settle(
        {
          read,
          busyWith,
          commits: react.commits,
          stirs: [activity.changes, { add: (listener) => reactions.events.add(() => listener()) }],
        },
        options,
      ).then((settled) => ({ ...settled, reactions: seen }));
    },
    awaitFocus: (key, timeoutMs) =>
      new Promise((resolve) => {
        if (focusedKey() === key) return resolve(true);
        const finish = (focused: boolean) => {
          stop();
          clearTimeout(timer);
          resolve(focused);
        };
        const stop = reactions.events.add(
          (reaction) => reaction.event === 'focus' && reaction.key === key && finish(true),
        );
        const timer = setTimeout(() => finish(false), timeoutMs);
      }),
    writeText(key, text) {
      read();
      const input = nodeOf(key);
      if (!input) return false;
      const {
        mostRecentEventCount: eventCount = 0,
        maxLength,
        onChange,
      } = input.props as { mostRecentEventCount?: number; maxLength?: number; onChange?: (event: object) => void };
      const kept = text.slice(0, maxLength);
      dispatchCommand(input.fiber, 'setTextAndSelection', [eventCount, kept, kept.length, kept.length]);
      reactions.remember(key, kept);
      onChange?.({ nativeEvent: { text: kept, eventCount, target: Number(key) }, persist() {} });
      return true;
    },
  };
}
