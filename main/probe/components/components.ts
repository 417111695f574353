import { contains, type Point } from '../../../shared/geometry.ts';
import type {
  ComponentApi,
  ComponentDetails,
  ComponentTarget,
  ComponentTree,
  DetailOptions,
  NodeOptions,
  PlacedComponent,
  TreeOptions,
} from '../../../shared/probe/components.ts';
import type { ProbeContext } from '../context.ts';
import { nameOf, placedAs, TAG, type Fiber } from '../react/fiber.ts';
import { hitTest } from '../screen/hit-test.ts';
import { layersOf } from '../screen/layers.ts';
import type { HostNode, HostTree } from '../screen/host-tree.ts';
import { withHostTree } from '../screen/platform.ts';
import { elementAt } from '../web/dom.ts';
import { outputOf, type Authorship } from './authorship.ts';
import { indexComponents, instancesOf, isShown, lineageOf, type Component } from './component-index.ts';
import { BRIEF, ComponentView, FiberIds, FULL } from './component-view.ts';
import { readHooks } from './hooks.ts';
import type { Sites } from './sites.ts';

const MAX_ANCESTORS = 25;
const MAX_CHILDREN = 200;
const MAX_HOOKS = 100;

/** A page hides a screen with CSS, which leaves its elements mounted and measuring zero. */
const isLaidOut = ({ fiber }: HostNode) =>
  typeof document === 'undefined' || (fiber.stateNode as Element).getClientRects().length > 0;

/** A touch stops at a view that takes touches, but the eye sees what is drawn inside it. */
function drawnAt(tree: HostTree, point: Point): HostNode | undefined {
  if (typeof document !== 'undefined') {
    // Only the browser knows how CSS stacks things.
    const element = elementAt(point.x, point.y);
    return tree.all.filter(({ fiber }) => element && (fiber.stateNode as Element).contains(element)).pop();
  }
  const orderOf = (node: HostNode) => layersOf(tree).byNode.get(node)?.order ?? 0;
  const topmost = (nodes: HostNode[]) =>
    nodes
      .filter(({ visible }) => visible && contains(visible, point))
      .sort((a, b) => orderOf(a) - orderOf(b))
      .pop();
  const isTransparent = ({ props, style }: HostNode) => (props.pointerEvents ?? style.pointerEvents) === 'box-none';
  let node = hitTest(tree, point) ?? topmost(tree.all);
  for (let inner = node; inner; inner = topmost(inner.children.filter((child) => !isTransparent(child)))) node = inner;
  return node;
}

function treeOf(view: ComponentView, components: Component[], options: TreeOptions): ComponentTree {
  const { internals, visibleOnly, maxDepth = Infinity, maxNodes } = options;
  const tree: ComponentTree = { nodes: [], omitted: 0, isComplete: view.index.isComplete };
  const depthInside = new Map<Component | undefined, number>();
  for (const component of components) {
    const depth = depthInside.get(component.parent) ?? 0;
    const isListed =
      (internals || isShown(component)) && (!visibleOnly || component.hosts.some(({ visible }) => visible));
    depthInside.set(component, isListed ? depth + 1 : depth);
    if (isListed && depth < maxDepth && tree.nodes.length < maxNodes)
      tree.nodes.push(view.node(component, depth, options));
    else if (isListed) tree.omitted++;
  }
  return tree;
}

export function createComponents(context: ProbeContext, sites: Sites, authorship: Authorship): ComponentApi {
  const { react } = context;
  const ids = new FiberIds();

  const withView = <Result>(use: (view: ComponentView, tree: HostTree) => Result) =>
    withHostTree(context, (tree) =>
      use(new ComponentView(indexComponents(react.roots(), authorship, tree.all.filter(isLaidOut)), ids), tree),
    );

  function place(view: ComponentView, component: Component, options: NodeOptions, limits = BRIEF): PlacedComponent {
    const { fiber, name, role, parent } = component;
    const instances = instancesOf(view.index, name);
    const isOwn = role === 'own';
    const made = isOwn ? outputOf(fiber, react) : undefined;
    return {
      ...view.node(component, lineageOf(parent).filter(isShown).length, options, limits),
      index: instances.indexOf(component),
      count: instances.length,
      path: lineageOf(parent)
        .filter((above) => above.role === 'own')
        .map((above) => above.name)
        .reverse(),
      usedAt: sites.of(fiber),
      rendersAt: made && sites.of(made),
      file: isOwn ? authorship.fileOf(fiber) : undefined,
    };
  }

  function ownersOf(fiber: Fiber): string[] {
    const owners: string[] = [];
    for (let owner = placedAs(fiber)._debugOwner; owner; owner = placedAs(owner)._debugOwner)
      if (authorship.isOwn(owner)) owners.push(nameOf(owner.type) ?? 'Anonymous');
    return owners;
  }

  function detail(view: ComponentView, component: Component, options: DetailOptions): ComponentDetails {
    const { fiber } = component;
    const { hooks, childrenDepth, ancestors } = options;
    const { all } = view.index;
    const isClass = fiber.tag === TAG.classComponent;
    const inside = childrenDepth ? all.slice(all.indexOf(component) + 1, component.end) : [];
    return {
      ...place(view, component, options, FULL),
      state: hooks && isClass ? (view.data(fiber.memoizedState, FULL) ?? undefined) : undefined,
      hooks:
        hooks && !isClass
          ? readHooks(fiber, hooks === 'simple', (value) => authorship.isLibraryExport(value))
              .slice(0, MAX_HOOKS)
              .map((hook) => ({
                ...hook,
                value: view.data(hook.value, /State|Reducer|Store/.test(hook.kind) ? FULL : BRIEF),
              }))
          : undefined,
      owners: ownersOf(fiber),
      ancestors: ancestors
        ? lineageOf(component.parent)
            .filter(isShown)
            .slice(0, MAX_ANCESTORS)
            .map((above) =>
              place(view, above, { props: options.props, style: above.role === 'own' ? undefined : options.style }),
            )
        : [],
      children: treeOf(view, inside, {
        internals: !inside.some(isShown),
        visibleOnly: false,
        maxDepth: childrenDepth,
        maxNodes: MAX_CHILDREN,
      }).nodes,
      hasSites: all.some((each) => each.fiber._debugStack),
    };
  }

  function resolve(view: ComponentView, tree: HostTree, target: ComponentTarget): Component | undefined {
    const byId = (id: number) => view.index.all.find(({ fiber }) => ids.of(fiber) === id);
    if ('id' in target) return byId(target.id);
    if ('index' in target) {
      const instances = instancesOf(view.index, target.name);
      if (target.index !== null) return instances[target.index];
      const inView = instances.find(({ hosts }) => hosts.some(({ visible }) => visible));
      return inView ?? instances.find(({ hosts }) => hosts.length) ?? instances[0];
    }
    if ('point' in target) {
      const drawn = drawnAt(tree, target.point);
      return drawn && view.writtenAround(drawn.fiber);
    }
    const [hostKey, id] = target.key.split('@');
    const host = tree.all.find(({ key }) => key === hostKey);
    const component = id
      ? byId(Number(id))
      : host && (target.name ? view.writtenAround(host.fiber) : view.standingFor(host.fiber));
    return target.name ? lineageOf(component).find(({ name }) => name === target.name) : component;
  }

  return {
    setOwnLines: (lines) => void (authorship.ownLines = lines),
    componentTree: (options) => withView((view) => treeOf(view, view.index.all, options)),
    componentNames() {
      const { all } = indexComponents(react.roots(), authorship);
      const namesOf = (components: Component[]) => Array.from(new Set(components.map(({ name }) => name)));
      return { shown: namesOf(all.filter(isShown)), internal: namesOf(all.filter((component) => !isShown(component))) };
    },
    findComponents: (names, options) =>
      withView((view) => {
        const wanted = new Set<Component>();
        const counts = names.map((name): [string, number] => {
          const instances = instancesOf(view.index, name).filter(({ hosts }) => !options.visibleOnly || hosts.length);
          instances.forEach((instance) => wanted.add(instance));
          return [name, instances.length];
        });
        const matches = view.index.all.filter((component) => wanted.has(component)).slice(0, options.limit);
        return {
          counts: counts.filter(([, count]) => count),
          matches: matches.map((match) => place(view, match, options)),
        };
      }),
    inspectComponent: (target, options) =>
      withView((view, tree) => {
        const component = resolve(view, tree, target);
        if (component) return { found: detail(view, component, options) };
        return { count: 'index' in target ? instancesOf(view.index, target.name).length : 0 };
      }),
  };
}
