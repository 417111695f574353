const CELLS = [
  /** Counts the times that the system has had something for a paused thread. */
  'wakeUps',
  /** The numbers of the newest debugger task that the system has sent, and of the newest that the run has begun. */
  'sentTask',
  'begunTask',
  /** These three are 1 or 0. */
  'isEvaluating',
  'isPaused',
  'isStopped',
  /** Evaluations whose memory has not been collected. */
  'heldEvaluations',
] as const;

type Cell = (typeof CELLS)[number];

/** Numbers that the system's thread and a run's can both read, even while the run's is busy or paused. */
export class SharedCells {
  readonly #cells: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(CELLS.length * Int32Array.BYTES_PER_ELEMENT)) {
    this.#cells = new Int32Array(buffer);
  }

  get(cell: Cell): number {
    return Atomics.load(this.#cells, CELLS.indexOf(cell));
  }

  set(cell: Cell, value: number): void {
    Atomics.store(this.#cells, CELLS.indexOf(cell), value);
  }

  wake(): void {
    this.set('wakeUps', this.get('wakeUps') + 1);
    Atomics.notify(this.#cells, CELLS.indexOf('wakeUps'));
  }

  /** Blocks this thread, and calls `serve` now and at each wake-up, until it answers true or the run is stopped. */
  blockUntil(serve: () => boolean): void {
    for (;;) {
      const wakeUps = this.get('wakeUps');
      if (this.get('isStopped') || serve()) return;
      Atomics.wait(this.#cells, CELLS.indexOf('wakeUps'), wakeUps);
    }
  }
}
