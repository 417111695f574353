import { EventEmitter } from 'node:events';
import type { ControlState } from '../../shared/dashboard/live.ts';
import { Call } from '../base/call.ts';
import { parseInteger, type Config } from '../base/config.ts';
import { ToolError } from '../base/errors.ts';
import { Notes } from './notes.ts';

/** MCP clients commonly give up on a call after 60 s, and the agent should hear the reason before that. */
const DEFAULT_HOLD_MS = '45000';
const MAX_HOLD_MS = 3_600_000;

/** The developer's say over what agents may do. Only the dashboard and the desktop app can change it. */
export class Control extends EventEmitter<{ changed: [] }> {
  readonly notes = new Notes(() => this.emit('changed'));
  readonly #holdMs: number;
  #paused = false;
  #readOnly = false;

  constructor({ env }: Config) {
    super();
    this.setMaxListeners(0);
    this.#holdMs = parseInteger('APPGLASS_PAUSE_MS', env.APPGLASS_PAUSE_MS || DEFAULT_HOLD_MS, 1, MAX_HOLD_MS);
  }

  get state(): ControlState {
    return { paused: this.#paused, readOnly: this.#readOnly, holdMs: this.#holdMs, waitingNotes: this.notes.waiting() };
  }

  /** Whether an agent may act now. */
  get isOpen(): boolean {
    return !this.#paused && !this.#readOnly;
  }

  set({ paused = this.#paused, readOnly = this.#readOnly }: { paused?: boolean; readOnly?: boolean }): void {
    this.#paused = paused;
    this.#readOnly = readOnly;
    this.emit('changed');
  }

  /** Waits out a pause. Read-only mode has no end to wait for, so it refuses at once. */
  async admit(signal: AbortSignal): Promise<void> {
    using hold = new Call(
      this.#holdMs,
      signal,
      () =>
        new ToolError('paused', 'The developer paused Appglass, so this call did not run.', {
          hint: 'Reads still work. Call again to go on waiting, or ask the developer to press Resume. Do not act by other means.',
        }),
    );
    await hold.until(this, 'changed', () => this.#readOnly || !this.#paused, 2 * MAX_HOLD_MS);
    if (this.#readOnly)
      throw new ToolError('read_only', 'The developer put Appglass in read-only mode, so this call did not run.', {
        hint: 'Reads still work. Ask the developer to turn read-only off. Do not act by other means.',
      });
  }
}
