import { getHeapStatistics } from 'node:v8';
import type { SharedCells } from '../run/shared-cells.ts';

/** The compiler data that Hermes V1 keeps for each evaluated script. */
export const KB_PER_EVALUATION = 573;
/** Hermes collects when its young generation is full. An ArrayBuffer's bytes count towards that. */
const YOUNG_GENERATION_BYTES = 4 * 1024 * 1024;
/** About where Android's low-memory killer ends an app in the foreground, on a phone of 3 or 4 GB. */
const FATAL_KB = 1024 * 1024;

/** An account of the native memory that evaluations hold until the next collection. No real memory is used. */
export class EvaluationMemory {
  #allocatedBytes = 0;

  constructor(
    private readonly cells: SharedCells,
    private readonly onExhausted: () => void,
  ) {}

  hold(): void {
    const held = this.cells.get('heldEvaluations') + 1;
    this.cells.set('heldEvaluations', held);
    if (held * KB_PER_EVALUATION > FATAL_KB) this.onExhausted();
  }

  collect(): void {
    this.#allocatedBytes = 0;
    this.cells.set('heldEvaluations', 0);
  }

  /** Runs the app's code, and counts what it allocates. V8's own collections during it hide some of that. */
  measure<T>(task: () => T): T {
    if (!this.cells.get('heldEvaluations')) return task();
    const before = getHeapStatistics();
    try {
      return task();
    } finally {
      const after = getHeapStatistics();
      for (const kind of ['used_heap_size', 'external_memory'] as const)
        this.#allocatedBytes += Math.max(0, after[kind] - before[kind]);
      if (this.#allocatedBytes >= YOUNG_GENERATION_BYTES) this.collect();
    }
  }
}
