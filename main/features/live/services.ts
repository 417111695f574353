import { Camera } from './camera.ts';
import { Control } from '../../calls/control.ts';
import { Demo } from './demo.ts';
import { Film } from './film.ts';
import { Traces } from './traces.ts';
import type { Core } from '../core.ts';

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
