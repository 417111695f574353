/** The requests on one socket that still wait for their answers, by id. */
export class PendingRequests {
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #nextId = 1;

  /** The caller sends the request under `id`. */
  add<Result>(): { id: number; answer: Promise<Result> } {
    const id = this.#nextId++;
    return { id, answer: new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject })) };
  }

  /** An answer that nobody waits for is dropped. */
  resolve(id: number, result: unknown): void {
    this.#waiting.get(id)?.resolve(result as never);
    this.forget(id);
  }

  reject(id: number, error: Error): void {
    this.#waiting.get(id)?.reject(error);
    this.forget(id);
  }

  rejectAll(errorOf: () => Error): void {
    for (const id of this.#waiting.keys()) this.reject(id, errorOf());
  }

  /** For a request whose sender has stopped waiting. */
  forget(id: number): void {
    this.#waiting.delete(id);
  }
}
