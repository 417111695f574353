import type { ComponentRole } from '../../../shared/probe/components.ts';
import { nameOf, placedAs, TAG, type Fiber } from '../react/fiber.ts';
import type { HostNode } from '../screen/host-tree.ts';
import type { Authorship } from './authorship.ts';

/** A fiber that has a name. */
export interface Component {
  fiber: Fiber;
  name: string;
  role: ComponentRole;
  parent?: Component;
  /** The outermost views that it shows. */
  hosts: HostNode[];
  text: string;
  /** The position after its last descendant in `ComponentIndex.all`. */
  end: number;
}

export interface ComponentIndex {
  /** In document order. */
  all: Component[];
  isComplete: boolean;
}

const MAX_FIBERS = 100_000;
const MAX_TEXT_CHARS = 2000;
/** Function, class, indeterminate, forwardRef and simple memo. */
const COMPOSITE_TAGS = [0, 1, 2, 11, 15];
const SUSPENSE_TAG = 13;
/** What a developer would look for even when a library placed it, as in a list's `renderItem` or a header. */
const CONTENT = /^(Text|TextInput|Image|Switch|Pressable|Touchable(Opacity|Highlight))$/;

export const isShown = ({ role }: Component): boolean => role !== 'internal';

function labelOf({ tag, type }: Fiber): string | undefined {
  if (tag === TAG.hostComponent) return type as string;
  if (tag === SUSPENSE_TAG) return 'Suspense';
  if (tag !== TAG.contextProvider) return COMPOSITE_TAGS.includes(tag) ? (nameOf(type) ?? 'Anonymous') : undefined;
  const context = type as { displayName?: string; _context?: { displayName?: string } };
  return `${context.displayName ?? context._context?.displayName ?? 'Context'}.Provider`;
}

function textOf({ tag, memoizedProps, child }: Fiber): string {
  // The DOM renderer makes no fiber for a lone string.
  const text =
    tag === TAG.hostText ? memoizedProps : tag === TAG.hostComponent && !child ? memoizedProps?.children : undefined;
  return typeof text === 'string' || typeof text === 'number' ? String(text) : '';
}

interface Place {
  fiber: Fiber;
  parent?: Component;
  /** The nearest shown component, and whether a view lies between it and here. */
  shown?: Component;
  isBelowHost: boolean;
  inLogBox: boolean;
}

/** A library's portal, as a bottom sheet's, mounts a component's views elsewhere in the tree. They still name it as their owner. */
function lendPortalledViews(all: Component[]): void {
  const viewless = new Map<unknown, Component>();
  for (const component of all)
    if (component.role === 'own' && !component.hosts.length)
      viewless.set(component.fiber, component).set(component.fiber.alternate ?? component.fiber, component);
  const lentUntil = new Map<Component, number>();
  all.forEach(({ fiber, hosts, end }, at) => {
    const owner = hosts.length ? viewless.get(placedAs(fiber)._debugOwner) : undefined;
    if (!owner || at < (lentUntil.get(owner) ?? 0)) return;
    owner.hosts.push(...hosts);
    lentUntil.set(owner, end);
  });
}

export function indexComponents(roots: Fiber[], authorship: Authorship, hosts: HostNode[] = []): ComponentIndex {
  authorship.update();
  const measured = new Map(hosts.map((host) => [host.fiber, host] as const));
  const all: Component[] = [];
  const pending: Place[] = roots.map((fiber) => ({ fiber, isBelowHost: true, inLogBox: false })).reverse();
  const owners = new Map<unknown, boolean>();
  const isOwn = (fiber: Fiber | null | undefined) => {
    if (!owners.has(fiber?.type)) owners.set(fiber?.type, authorship.isOwn(fiber));
    return owners.get(fiber?.type) === true;
  };

  function roleOf({ fiber, isBelowHost, inLogBox }: Place, name: string): ComponentRole {
    if (inLogBox) return 'internal';
    if (COMPOSITE_TAGS.includes(fiber.tag) && isOwn(fiber)) return 'own';
    const isContent = isBelowHost && (CONTENT.test(name) || typeof fiber.memoizedProps?.testID === 'string');
    return isContent || isOwn(placedAs(fiber)._debugOwner) ? 'written' : 'internal';
  }

  function enter(place: Place): Place {
    const { fiber, parent, shown } = place;
    const name = labelOf(fiber);
    const component: Component | undefined =
      name === undefined ? undefined : { fiber, name, role: roleOf(place, name), parent, hosts: [], text: '', end: 0 };
    const nearest = component && isShown(component) ? component : shown;
    if (nearest && !place.inLogBox && nearest.text.length < MAX_TEXT_CHARS) nearest.text += textOf(fiber);
    if (!component) return place;
    all.push(component);
    const host = measured.get(fiber);
    // A view belongs to every component between it and the measured view above.
    for (
      let above: Component | undefined = component;
      host && above && (above === component || !measured.has(above.fiber));
      above = above.parent
    )
      above.hosts.push(host);
    return {
      fiber,
      parent: component,
      shown: nearest,
      isBelowHost: fiber.tag === TAG.hostComponent || (nearest !== component && place.isBelowHost),
      inLogBox: place.inLogBox || /^_?LogBox(Notification|Inspector)Container$/.test(component.name),
    };
  }

  let visited = 0;
  for (let place = pending.pop(); place && ++visited <= MAX_FIBERS; place = pending.pop()) {
    const { sibling, child } = place.fiber;
    if (sibling) pending.push({ ...place, fiber: sibling });
    const inside = enter(place);
    if (child) pending.push({ ...inside, fiber: child });
  }
  for (let at = all.length - 1; at >= 0; at--) {
    const component = all[at] as Component;
    component.end ||= at + 1;
    if (component.parent) component.parent.end ||= component.end;
  }
  lendPortalledViews(all);
  return { all, isComplete: visited <= MAX_FIBERS };
}

/** The component and those above it, innermost first. */
export function lineageOf(start: Component | undefined): Component[] {
  const lineage: Component[] = [];
  for (let component = start; component; component = component.parent) lineage.push(component);
  return lineage;
}

/** Library internals of a name count only when nothing that the app wrote has it. */
export function instancesOf({ all }: ComponentIndex, name: string): Component[] {
  const named = all.filter((component) => component.name === name);
  return named.some(isShown) ? named.filter(isShown) : named;
}
