import { EventEmitter } from 'node:events';
import type { Device } from './device.ts';

/** The devices that can be driven now. Drivers add and remove them. */
export class Devices extends EventEmitter<{ changed: [] }> {
  readonly #live = new Map<string, Device>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  list(): Device[] {
    return [...this.#live.values()];
  }

  get(id: string): Device | undefined {
    return this.#live.get(id);
  }

  add(device: Device): void {
    this.#live.set(device.id, device);
    this.emit('changed');
  }

  remove(id: string): void {
    if (this.#live.delete(id)) this.emit('changed');
  }
}
