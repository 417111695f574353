import type { Route, ScreenElement, ScreenSnapshot } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import type { App } from '../app.ts';
import { Space } from './space.ts';

export interface Element extends ScreenElement {
  ref: string;
}

/** A snapshot with refs and its coordinate space, top to bottom. */
export interface Screen {
  app: App;
  space: Space;
  route?: Route;
  elements: Element[];
  notes: string[];
}

export async function toScreen(app: App, snapshot: ScreenSnapshot, call: Call): Promise<Screen> {
  const { refs, timeline } = app.apps;
  const { route, notes } = snapshot;
  if (route && timeline.list('route', { app: app.id }).at(-1)?.path.join() !== route.path.join())
    timeline.add('route', { ...app.runtime?.origin, path: route.path });
  const elements = snapshot.elements.map((element) => ({ ...element, ref: refs.of(app, element.key) }));
  return { app, space: await Space.of(app, call, snapshot.size), route, elements, notes };
}

export async function readScreen(app: App, call: Call): Promise<Screen> {
  return toScreen(app, await app.needJs().ask('readScreen', [], call), call);
}
