import type { Route } from '../../../shared/screen.ts';
import { preview } from '../preview.ts';
import { TAG } from './fiber.ts';
import type { ReactTree } from './react-tree.ts';

export interface NavigationState {
  key?: string;
  /** The kind of navigator. */
  type?: string;
  routeNames?: string[];
  index?: number;
  routes: { key?: string; name: string; params?: object; state?: NavigationState }[];
}

export interface NavigationContainer {
  getRootState(): NavigationState | undefined;
  isReady?(): boolean;
  canGoBack(): boolean;
  dispatch(action: { type: string; target?: string; payload?: object }): void;
  resetRoot(state: NavigationState): void;
}

/** React Navigation, which Expo Router builds on, provides its container through a context whether or not the app keeps a ref. */
export function findContainer(react: ReactTree): NavigationContainer | undefined {
  const provided = (value: unknown) => value as Partial<NavigationContainer> | null | undefined;
  for (const root of react.roots()) {
    const provider = react.find(
      root,
      ({ tag, memoizedProps }) =>
        tag === TAG.contextProvider && typeof provided(memoizedProps?.value)?.getRootState === 'function',
    );
    if (provider) return provider.memoizedProps?.value as NavigationContainer;
  }
  return undefined;
}

export function currentRoute(react: ReactTree): Route | undefined {
  const container = findContainer(react);
  const path: string[] = [];
  let params: object | undefined;
  // Asking a container that is not ready logs an error in the app.
  for (let state = container?.isReady?.() === false ? undefined : container?.getRootState(); state;) {
    const route = state.routes[state.index ?? state.routes.length - 1];
    if (route) path.push(route.name);
    params = route?.params;
    state = route?.state;
  }
  if (!path.length) return undefined;
  return {
    path,
    params: params && preview(params, { maxChars: 2000, maxDepth: 4, maxItems: 50, json: true }),
    paramNames: params && Object.keys(params),
  };
}
