import { recordFault } from './faults.ts';

/** What one engine starts and ends. Building a service must open nothing: that is what `onStart` is for. */
export class Lifetime implements AsyncDisposable {
  readonly #starts: (() => void)[] = [];
  readonly #owned: (Disposable | AsyncDisposable)[] = [];

  /** Has `resource` disposed when the engine stops. */
  own<Resource extends Disposable | AsyncDisposable>(resource: Resource): Resource {
    this.#owned.push(resource);
    return resource;
  }

  /** Runs `start` once the engine is listening. */
  onStart(start: () => void): void {
    this.#starts.push(start);
  }

  start(): void {
    for (const start of this.#starts.splice(0)) start();
  }

  /** Newest first. One that fails does not keep the others open. */
  async [Symbol.asyncDispose](): Promise<void> {
    for (const resource of this.#owned.splice(0).reverse()) {
      try {
        await using _resource = resource;
      } catch (error) {
        recordFault(error);
      }
    }
  }
}
