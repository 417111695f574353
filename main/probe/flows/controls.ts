import type { Insets } from '../../../shared/geometry.ts';
import type { ControlDetails } from '../../../shared/probe/flows.ts';
import type { Awaitable } from '../../../shared/probe/screen.ts';
import type { ProbeContext } from '../context.ts';
import { sourceStackOf, type Fiber } from '../react/fiber.ts';
import type { HostNode } from '../screen/host-tree.ts';
import { withHostTree } from '../screen/platform.ts';

const MAX_OWNERS = 8;
const LABEL_PROPS = ['accessibilityLabel', 'aria-label', 'accessibilityLabelledBy', 'aria-labelledby', 'alt'];

const hasLabel = ({ props, children }: HostNode): boolean =>
  LABEL_PROPS.some((name) => props[name]) || children.some(hasLabel);

const isHidden = ({ props, parent }: HostNode): boolean =>
  props.accessibilityElementsHidden === true ||
  props.importantForAccessibility === 'no-hide-descendants' ||
  (parent !== undefined && isHidden(parent));

function slopOf(hitSlop: unknown): ControlDetails['slop'] {
  if (typeof hitSlop === 'number') return { width: 2 * hitSlop, height: 2 * hitSlop };
  const { top = 0, right = 0, bottom = 0, left = 0 } = (hitSlop ?? {}) as Partial<Insets>;
  return { width: left + right, height: top + bottom };
}

function stacksOf(host: Fiber): string[] {
  const stacks: string[] = [];
  for (let fiber: Fiber | null | undefined = host; fiber && stacks.length < MAX_OWNERS; fiber = fiber._debugOwner)
    stacks.push(sourceStackOf(fiber) ?? '');
  return stacks;
}

export const describeControls = (context: ProbeContext, keys: string[]): Awaitable<ControlDetails[]> =>
  withHostTree(context, ({ all }) =>
    all
      .filter(({ key }) => keys.includes(key))
      .map((node) => ({
        key: node.key,
        hasLabel: hasLabel(node),
        isHidden: isHidden(node),
        slop: slopOf(node.props.hitSlop),
        stacks: stacksOf(node.fiber),
      })),
  );
