import { Camera } from '../control/camera.ts';
import { Control } from '../control/control.ts';
import { Demo } from '../control/demo.ts';
import { Film } from '../control/film.ts';
import { Traces } from '../control/traces.ts';
import type { Core } from './core.ts';

export function createControlServices(core: Core) {
  const film = new Film();
  const camera = new Camera(film);
  return {
    control: new Control(core.config),
    film,
    camera,
    traces: new Traces(core, film, camera),
    demo: new Demo(core.config),
  };
}
