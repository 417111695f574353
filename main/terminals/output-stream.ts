export const MAX_STREAM_BYTES = 1024 * 1024;
const FIRST_BYTES = 4096;

/** The newest output of a program, addressed by its offset among all that the program wrote. */
export class OutputStream {
  #ring = Buffer.alloc(FIRST_BYTES);
  end = 0;

  get start(): number {
    return Math.max(0, this.end - MAX_STREAM_BYTES);
  }

  append(bytes: Buffer): void {
    const needed = Math.min(this.end + bytes.length, MAX_STREAM_BYTES);
    if (needed > this.#ring.length) this.#ring = Buffer.concat([this.#ring], Math.min(needed * 2, MAX_STREAM_BYTES));
    for (let copied = 0; copied < bytes.length;)
      copied += bytes.copy(this.#ring, (this.end + copied) % MAX_STREAM_BYTES, copied);
    this.end += bytes.length;
  }

  /** What is still kept of a range. It is valid until the next `append`. */
  bytes(from: number, to = this.end): Buffer {
    const first = Math.max(from, this.start);
    const length = Math.max(0, Math.min(to, this.end) - first);
    const at = first % MAX_STREAM_BYTES;
    const head = this.#ring.subarray(at, at + length);
    return head.length === length ? head : Buffer.concat([head, this.#ring], length);
  }

  text(from: number, to = this.end): string {
    return this.bytes(from, to).toString();
  }

  /** The start of the first line that begins between `from` and `to`, or else `from`. */
  lineStart(from: number, to: number): number {
    const first = Math.max(from, this.start);
    return first === 0 ? 0 : first + this.bytes(first, to).indexOf('\n') + 1;
  }
}
