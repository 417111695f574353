export type NavigationVerb = 'navigate' | 'push' | 'replace' | 'back' | 'reset';

export interface RouteEntry {
  /** Route names from the root navigator down, or the one pattern of an Expo Router path. */
  path: string[];
  /** The kind of navigator that holds it, such as `stack` or `tab`. */
  navigator?: string;
}

export interface Position {
  /** The focused route names from the root down, or the one Expo Router path. */
  path: string[];
  /** Differs whenever the history or the focused route's params do. */
  signature: string;
}

export interface RouterState extends Position {
  router: 'React Navigation' | 'Expo Router';
  routes: RouteEntry[];
  canGoBack: boolean;
}

export type NavigationApi = {
  /** Undefined when the app has no router, or it is not ready. */
  readRouter(): RouterState | undefined;
  /** `to` has the form of `RouteEntry.path`. Resolves once the position has changed, or at the deadline. */
  navigate(verb: NavigationVerb, to: string[], params: object | null, timeoutMs: number): Promise<{ thrown?: string }>;
};
