import type { NavigationApi, NavigationVerb, RouteEntry, RouterState } from '../../../shared/probe/navigation.ts';
import { clearTimer, setTimer } from '../builtins.ts';
import type { ProbeContext } from '../context.ts';
import { describeThrown, preview } from '../preview.ts';
import { findContainer, type NavigationContainer, type NavigationState } from '../react/route.ts';

interface RouteNode {
  route: string;
  children: RouteNode[];
  internal?: boolean;
  generated?: boolean;
}

interface ExpoRouter {
  store: { routeNode?: RouteNode | null; getRouteInfo(): { pathname: string } };
  router: Record<'navigate' | 'push' | 'replace', (href: string | object) => void> & { back(): void };
}

const SIGNATURE_LIMITS = { maxChars: 4000, maxDepth: 5, maxItems: 100 };

const focusedOf = (state: NavigationState) => state.routes[state.index ?? state.routes.length - 1];

/** The navigators from the root down to the focused screen. */
function focusedChain(root: NavigationState): NavigationState[] {
  const chain: NavigationState[] = [];
  for (let state: NavigationState | undefined = root; state; state = focusedOf(state)?.state) chain.push(state);
  return chain;
}

/** A navigator that has never been opened has not declared its screens yet. */
function mountedRoutes(state: NavigationState, above: string[], into: RouteEntry[]): RouteEntry[] {
  for (const name of state.routeNames ?? []) {
    into.push({ path: [...above, name], navigator: state.type });
    const inner = state.routes.find((route) => route.name === name && route.state)?.state;
    if (inner) mountedRoutes(inner, [...above, name], into);
  }
  return into;
}

function fileRoutes(node: RouteNode, above: string, into: RouteEntry[]): RouteEntry[] {
  const path = `${above}/${node.route}`;
  if (node.children.length) node.children.forEach((child) => fileRoutes(child, path, into));
  else if (!node.internal && !node.generated && !/(^|\/)\+/.test(node.route))
    into.push({
      path: [
        `/${path
          .split('/')
          .filter((part) => part && part !== 'index' && !/^\(.*\)$/.test(part))
          .join('/')}`,
      ],
    });
  return into;
}

/** A screen of an inner navigator is reached through its parent's params. */
const nest = ([screen, ...deeper]: string[], params?: object): object | undefined =>
  screen === undefined ? params : { screen, params: nest(deeper, params) };

function goByName(
  container: NavigationContainer,
  root: NavigationState,
  verb: NavigationVerb,
  to: string[],
  params?: object,
): void {
  if (verb === 'back') return container.dispatch({ type: 'GO_BACK' });
  if (verb === 'reset')
    return container.resetRoot({ index: 0, routes: [{ name: to[0] as string, params: nest(to.slice(1), params) }] });
  // The action goes to the deepest navigator that the destination shares with the present screen.
  const chain = focusedChain(root);
  let depth = 0;
  while (depth < to.length - 1 && chain[depth + 1] && focusedOf(chain[depth] as NavigationState)?.name === to[depth])
    depth++;
  const navigator = chain[depth] as NavigationState;
  container.dispatch({
    type: navigator.type === 'stack' ? verb.toUpperCase() : 'NAVIGATE',
    target: navigator.key,
    // Without `pop`, React Navigation 7 stacks a second copy of a screen that is already open.
    payload: { name: to[depth], params: nest(to.slice(depth + 1), params), pop: verb === 'navigate' },
  });
}

export function createNavigation({ modules, react }: ProbeContext): NavigationApi {
  function expoRouter(): ExpoRouter | undefined {
    const exported = <Name extends keyof ExpoRouter>(name: Name, files: string[]) =>
      files.map((file) => modules.exportsOf<ExpoRouter>(`expo-router/build/${file}.js`)?.[name]).find(Boolean);
    const store = exported('store', ['global-state/store', 'global-state/router-store']);
    const router = store && exported('router', ['global-state/router', 'imperative-api']);
    return store?.routeNode && router ? { store, router } : undefined;
  }

  function ready(): { container: NavigationContainer; root: NavigationState } | undefined {
    const container = findContainer(react);
    const root = container?.isReady?.() === false ? undefined : container?.getRootState();
    return container && root && { container, root };
  }

  function readRouter(): RouterState | undefined {
    const found = ready();
    if (!found) return undefined;
    const chain = focusedChain(found.root);
    const focused = chain.map(focusedOf);
    const signature = preview(
      [
        chain.map(({ routes }) => routes.length),
        focused.map((route) => route?.key),
        focused[focused.length - 1]?.params,
      ],
      SIGNATURE_LIMITS,
    );
    const common = { signature, canGoBack: found.container.canGoBack() };
    const store = expoRouter()?.store;
    return store?.routeNode
      ? {
          ...common,
          router: 'Expo Router',
          path: [store.getRouteInfo().pathname],
          routes: fileRoutes(store.routeNode, '', []),
        }
      : {
          ...common,
          router: 'React Navigation',
          path: focused.map((route) => route?.name ?? ''),
          routes: mountedRoutes(found.root, [], []),
        };
  }

  function go(verb: NavigationVerb, to: string[], params?: object): void {
    const found = ready();
    if (!found) throw new Error('the router is gone');
    const router = expoRouter()?.router;
    if (!router) return goByName(found.container, found.root, verb, to, params);
    if (verb === 'back') return router.back();
    const stacks =
      verb === 'reset'
        ? focusedChain(found.root).filter(({ type, routes }) => type === 'stack' && routes.length > 1)
        : [];
    for (const { key } of stacks.reverse()) found.container.dispatch({ type: 'POP_TO_TOP', target: key });
    router[verb === 'reset' ? 'replace' : verb](params ? { pathname: to[0], params } : (to[0] as string));
  }

  return {
    readRouter,
    navigate: (verb, to, params, timeoutMs) =>
      new Promise((resolve) => {
        const before = readRouter()?.signature;
        const finish = (thrown?: string) => {
          stop();
          clearTimer(timer);
          resolve({ thrown });
        };
        const stop = react.commits.add(() => readRouter()?.signature !== before && finish());
        const timer = setTimer(() => finish(), timeoutMs);
        try {
          go(verb, to, params ?? undefined);
        } catch (error) {
          finish(describeThrown(error).message);
        }
      }),
  };
}
