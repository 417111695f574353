import type { Awaitable } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';
import { webPlatform } from '../web/platform.ts';
import { corrected } from './corrections.ts';
import { readHostTree, type HostPlatform, type HostTree } from './host-tree.ts';
import { fabricPlatform, isAndroid, paperPlatform, statusBarOf } from './renderers.ts';

/** Runs `use` with the frames of this app's renderer. The result is a promise only on Paper. */
function withPlatform<Result>(context: ProbeContext, use: (platform: HostPlatform) => Result): Awaitable<Result> {
  if (typeof document !== 'undefined') return use(webPlatform());
  const { modules, native } = context;
  const statusBar = isAndroid(modules) ? statusBarOf(modules) : undefined;
  const fabric = fabricPlatform(modules);
  if (fabric) return use(corrected(fabric, { sheets: !statusBar, animations: true, statusBar }, native));
  const paper = paperPlatform(context);
  if (!paper) throw new Error('React Native has not started rendering');
  // Paper asks the native views, so it only misses Android's status bar.
  return paper.then((platform) => use(corrected(platform, { sheets: false, animations: false, statusBar }, native)));
}

export const withHostTree = <Result>(
  context: ProbeContext,
  use: (tree: HostTree, platform: HostPlatform) => Result,
): Awaitable<Result> =>
  withPlatform(context, (platform) => use(readHostTree(context.react.roots(), platform), platform));
