import { quietly } from './quietly.ts';

/** A list of callbacks. One that throws never reaches the app code that triggered it. */
export class Listeners<Value = void> {
  private all: ((value: Value) => void)[] = [];

  /** Returns the function that removes the listener. */
  add(listener: (value: Value) => void): () => void {
    this.all = this.all.concat(listener);
    return () => (this.all = this.all.filter((other) => other !== listener));
  }

  emit(value: Value): void {
    for (const listener of this.all) quietly(() => listener(value));
  }
}
