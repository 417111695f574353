// Every text that the app draws, with its place, so that the engine can paint over secrets in a picture.
import { FOCUS_TOPIC, type ScreenApi, type ShownText, type TextReading } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';
import { inputValue } from './elements.ts';
import { isText, type HostNode } from './host-tree.ts';
import { kindOf, spokenLabel, text, textUnder } from './kinds.ts';
import { frontFrames } from './landing.ts';
import { flag } from './naming.ts';
import { hasAssumedPage } from './pagers.ts';
import { withHostTree } from './platform.ts';
import type { Reactions } from './reactions.ts';
import { nativeSecrecy } from './secret-fields.ts';
import type { SystemSigns } from './system.ts';

/** Native views that draw text which React knows nothing of. */
const FOREIGN = /WebView|CardField|CardForm/;

function shownText(node: HostNode, typed: Map<string, string>): ShownText | undefined {
  const { key, name, props, fiber, frame, clip } = node;
  if (name === 'RCTView') return undefined;
  if (kindOf(node) === 'input')
    return {
      key,
      frame,
      clip,
      kind: 'input',
      label: spokenLabel(props) ?? text(props.placeholder) ?? '',
      testID: text(props.testID),
      value: inputValue(node, { typed }),
      ...nativeSecrecy(node),
    };
  const label = isText(name) ? textUnder(fiber) : text(props.text ?? props.title ?? props.content);
  return label ? { key, frame, clip, kind: 'text', label } : undefined;
}

export function createTextReader(
  context: ProbeContext,
  reactions: Reactions,
  system: SystemSigns,
): ScreenApi['readTexts'] {
  let version = 0;
  let hasModal = false;
  let hasUnread = false;
  const changed = () => void version++;
  context.react.commits.add(changed);
  reactions.events.add(({ event }) => event === 'change' && changed());
  reactions.events.add(({ event }) => event === 'focus' && context.report(FOCUS_TOPIC, null));
  reactions.raw.add(({ eventName }) => eventName === 'topPageSelected' && changed());
  system.changes.add(changed);
  // No commit is heard while the hooks are out.
  context.hooks.add(() => changed);

  const state = () => ({
    version,
    isPartial: system.obscured(hasModal) !== undefined || hasUnread,
    isSliding: reactions.isInTransition,
  });
  return (knownVersion) =>
    knownVersion === version
      ? state()
      : withHostTree(context, (tree, platform): TextReading => {
          const {
            all,
            windows,
            complete,
            screen: { width, height },
          } = tree;
          hasModal = windows.length > 1;
          hasUnread = !complete || all.some(({ name }) => FOREIGN.test(name)) || hasAssumedPage(tree, context.native);
          const texts: ShownText[] = [];
          for (const node of system.isInBackground ? [] : all) {
            const shown = shownText(node, reactions.typed);
            if (shown) texts.push({ ...shown, approximate: flag(platform.isUncertain?.(node.fiber)) });
          }
          return { ...state(), screen: { size: { width, height }, texts, frames: frontFrames(tree, platform) } };
        });
}
