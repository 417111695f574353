import type { Lifetime } from '../../base/lifetime.ts';
import type { Layers } from '../layers.ts';
import { Camera } from './camera.ts';
import { Demo } from './demo.ts';
import { Film } from './film.ts';
import { Traces } from './traces.ts';

type Needs = Pick<Layers, 'config' | 'vault' | 'timeline' | 'runtimes' | 'apps' | 'control' | 'pipeline'>;

/** What the developer watches and does: the live picture, the film, notes, traces and the demo. */
export function createServices(needs: Needs, lifetime: Lifetime) {
  const film = new Film();
  const camera = lifetime.own(new Camera(film));
  needs.pipeline.observe({
    around: (app, callId) => camera.around(app, callId),
    finished: (callId, images) => film.keepResult(callId, images),
  });
  return {
    ...needs,
    film,
    camera,
    traces: new Traces(needs, film, camera),
    demo: lifetime.own(new Demo(needs.config)),
  };
}

export type Services = ReturnType<typeof createServices>;
