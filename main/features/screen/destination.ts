import type { NavigationVerb, RouteEntry, RouterState } from '../../../shared/probe/navigation.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest, quote } from '../../base/text.ts';

/** Where to send the router, and how to tell that it got there. */
export interface Destination {
  to: string[];
  isReached(path: string[]): boolean;
}

const MAX_LISTED_ROUTES = 60;

export const routeNames = (routes: RouteEntry[]): string[] => [...new Set(routes.map(({ path }) => path.join(' > ')))];

function unknownRoute(wanted: string, { router, routes }: RouterState, advice: string): ToolError {
  const names = routeNames(routes);
  const [leaf] = nearest(
    wanted,
    routes.map(({ path }) => path.at(-1) ?? ''),
  );
  const listed = names.length > MAX_LISTED_ROUTES ? nearest(wanted, names, MAX_LISTED_ROUTES) : names;
  return new ToolError(
    'unknown_route',
    `${router} has no route ${quote(wanted)}.${leaf ? ` Did you mean ${leaf}?` : ''} Routes: ${listed.join(', ')}.`,
    { hint: advice },
  );
}

const startsWith = (path: string[], start: string[]) => start.every((name, at) => path[at] === name);

function byName(wanted: string, verb: NavigationVerb, state: RouterState): Destination {
  const isOneName = state.routes.some(({ path }) => path.at(-1) === wanted);
  const names = isOneName ? [wanted] : wanted.split('>').map((name) => name.trim());
  const shared = (path: string[]) => path.findIndex((name, at) => state.path[at] !== name) >>> 0;
  // Of two screens with one name, the one nearer to the present screen is the one that the app itself would reach.
  const [entry] = state.routes
    .filter(({ path }) => path.at(-1) === names[0])
    .sort((a, b) => shared(b.path) - shared(a.path));
  const advice = 'It takes names, not paths. For a navigator that has not been opened yet, write "Parent > Child".';
  if (!entry) throw unknownRoute(wanted, state, advice);
  const to = [...entry.path, ...names.slice(1)];
  for (let depth = entry.path.length; depth < to.length; depth++) {
    const siblings = state.routes.filter(
      ({ path }) => path.length === depth + 1 && startsWith(path, to.slice(0, depth)),
    );
    if (siblings.length && !siblings.some(({ path }) => path[depth] === to[depth]))
      throw unknownRoute(wanted, state, advice);
  }
  if ((verb === 'push' || verb === 'replace') && names.length === 1 && entry.navigator !== 'stack')
    throw new ToolError('not_a_stack', `${wanted} is in a ${entry.navigator} navigator, which cannot ${verb}.`, {
      hint: 'Use action "navigate".',
    });
  return { to, isReached: (path) => startsWith(path, to) };
}

/** Groups and `index` are not part of a URL. */
const segmentsOf = (path: string) =>
  (path.split(/[?#]/)[0] ?? '')
    .split('/')
    .filter((part) => part && part !== 'index' && !/^\(.*\)$/.test(part))
    .map((part) => new URLSearchParams(`v=${part}`).get('v') ?? part);

function fits(pattern: string[], segments: string[]): boolean {
  const rest = pattern.findIndex((part) => part.startsWith('[...'));
  const fixed = rest < 0 ? pattern : pattern.slice(0, rest);
  return (
    (rest < 0 ? segments.length === pattern.length : segments.length > rest) &&
    fixed.every((part, at) => part.startsWith('[') || part === segments[at])
  );
}

function byPath(wanted: string, state: RouterState): Destination {
  const base = state.path[0] ?? '/';
  const url = wanted.startsWith('.') ? new URL(wanted, `route://app${base}`) : undefined;
  const href = url ? url.pathname + url.search : wanted.replace(/^\/*/, '/');
  const segments = segmentsOf(href);
  if (!state.routes.some(({ path }) => fits(segmentsOf(path[0] ?? ''), segments)))
    throw unknownRoute(wanted, state, 'It takes paths, such as /item/7?tab=info.');
  return { to: [href], isReached: (path) => fits(segments, segmentsOf(path[0] ?? '')) };
}

/** Refuses a route that the router does not have: sent anyway, it would change nothing and only warn in LogBox. */
export const findDestination = (wanted: string, verb: NavigationVerb, state: RouterState): Destination =>
  state.router === 'Expo Router' ? byPath(wanted.trim(), state) : byName(wanted.trim(), verb, state);
