import type { Awaitable } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';
import { isWrapper, nameOf, TAG, type Fiber } from '../react/fiber.ts';
import type { HostNode } from '../screen/host-tree.ts';
import { withHostTree } from '../screen/platform.ts';

function isSpinner({ name, props, visible, inLogBox }: HostNode): boolean {
  if (!visible || inLogBox) return false;
  if (/ActivityIndicator|ProgressBar/.test(name)) return props.animating !== false && props.indeterminate !== false;
  if (/Refresh/.test(name)) return props.refreshing === true;
  return (props.accessibilityState as { busy?: boolean } | undefined)?.busy === true;
}

function ownerName(host: Fiber): string {
  for (let fiber = host.return; fiber; fiber = fiber.return) {
    const name = fiber.tag === TAG.hostComponent || fiber.tag === TAG.contextProvider ? undefined : nameOf(fiber.type);
    if (name && !isWrapper(name) && !/ActivityIndicator|ProgressBar|RefreshControl/.test(name)) return name;
  }
  return 'the app';
}

export function findSpinners(context: ProbeContext): Awaitable<string[]> {
  if (typeof document === 'undefined')
    return withHostTree(context, ({ all }) =>
      all.filter(isSpinner).map(({ fiber }) => `a spinner in <${ownerName(fiber)}>`),
    );
  return Array.from(
    document.querySelectorAll('[role=progressbar]:not([aria-valuenow]), progress:not([value]), [aria-busy=true]'),
  )
    .filter((element) => element.getClientRects().length)
    .map(() => 'a spinner');
}

export function isUnmounted({ react }: ProbeContext): boolean {
  const [root] = react.roots();
  return root !== undefined && !react.find(root, ({ tag }) => tag === TAG.hostComponent);
}
