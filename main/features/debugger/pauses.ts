import { EventEmitter } from 'node:events';
import type { Stop } from '../../../shared/probe/debugger.ts';
import { PROBE_GLOBAL } from '../../../shared/probe/wire.ts';
import { Call } from '../../base/call.ts';
import { isTransient, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { cut, hang, oneLine } from '../../base/text.ts';
import type { DebuggerCapability } from '../../runtimes/capabilities.ts';
import type { Move, Pause, PausedFrame } from '../../runtimes/js/debugging/pause.ts';
import { isLibraryFile } from '../../runtimes/js/symbolicator.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import type { Vault } from '../../vault/vault.ts';
import type { LoadedCode } from './loaded-code.ts';
import type { Variable } from './outline.ts';
import { inScope, localWatches } from './point.ts';
import type { Points } from './points.ts';

export const DEFAULT_PAUSE_MS = 120_000;
const DESCRIBE_TIMEOUT_MS = 20_000;
/** A step that has not stopped by then has left the app's code, or is a long call. */
const STEP_WAIT_MS = 3000;
/** A step goes on through libraries and through the rest of its own line, in at most this many moves. */
const MAX_MOVES = 100;
const MAX_CALLERS = 4;
const MAX_LOCALS_CHARS = 1500;
const MAX_CODE_CHARS = 160;
const NEXT =
  'execute_in_app runs in the paused frame. Go on with breakpoint {action: "continue"}, or step_over, step_into, step_out.';

/** A frame in the app's own code. It has no line when its file has been edited since it was loaded. */
interface OwnFrame {
  index: number;
  name: string;
  file: string;
  line?: number;
  code?: string;
  variables: Variable[];
}

/** A pause that lasts. */
interface Kept {
  pause: Pause;
  top?: OwnFrame;
  /** Unset for the developer's pause, which only they end. */
  pauseMs?: number;
  timer?: NodeJS.Timeout;
  headline: string;
  description: string;
}

interface Step {
  move: Move;
  from: Kept;
  moves: number;
}

const placeOf = ({ file, line }: OwnFrame) => (line ? `${file}:${line}` : file);
/** Hermes names the body of an async function `?anon_0_`. */
const nameOf = ({ name }: OwnFrame) => (/^(\?anon.*|anonymous)?$/.test(name) ? '' : ` in ${oneLine(name)}`);
const describeHit = (id: string, { conditionError }: Stop) =>
  conditionError ? ` (${id}, whose condition threw ${oneLine(conditionError)})` : ` (${id})`;

/** Decides which of an app's pauses last, describes them, and ends them. */
export class Pauses extends EventEmitter<{ changed: [] }> {
  #kept?: Kept;
  #step?: Step;

  constructor(
    private readonly runtime: Runtime,
    private readonly js: DebuggerCapability,
    private readonly parts: { code: LoadedCode; points: Points; vault: Vault },
  ) {
    super();
    js.hooks.on('session', (_cdp, thread) => thread.on('resumed', () => this.#forget()));
    js.hooks.on('context', () => this.#endStep());
    js.hooks.on(
      'leaving',
      () => void (this.#kept?.pauseMs && this.#kept.pause.goOn('resume').catch(ignoring(isTransient))),
    );
  }

  /** The place, the locals and the callers, while the app is paused. */
  get description(): string | undefined {
    return this.#kept?.description;
  }

  get headline(): string | undefined {
    return this.#kept?.headline;
  }

  async claim(pause: Pause, stop: Stop): Promise<boolean> {
    const { points } = this.parts;
    using call = new Call(DESCRIBE_TIMEOUT_MS);
    if (Array.isArray(stop.spent)) await points.endSpent(stop.spent);
    const [hit] = points
      .list('breakpoint')
      .filter(({ id }) => Array.isArray(stop.breakpoints) && stop.breakpoints.includes(id));
    const step = this.#step;
    if (!hit && !step && (stop.spent || stop.breakpoints || !stop.hasDevTools)) return false;
    const frames = await this.#ownFrames(pause, call);
    const move = step && !hit ? nextMove(step, pause, frames) : undefined;
    if (move === 'resume') this.#endStep();
    if (move) return pause.goOn(move).then(() => true);
    if (hit) hit.hits++;
    const cause = hit ? describeHit(hit.id, stop) : '';
    await this.#keep(pause, frames, hit || step ? cause : ' by another debugger', (hit ?? step?.from)?.pauseMs);
    this.#endStep();
    return true;
  }

  /** Resolves with the next pause, if one follows soon. */
  async move(move: Move, call: Call): Promise<string | undefined> {
    const from = this.#kept;
    if (!from)
      throw new ToolError('not_paused', 'The app is not paused at a breakpoint.', {
        hint: 'Add one with breakpoint {action: "add", file, line}, then do what reaches that line.',
      });
    const step = (this.#step = move === 'resume' ? undefined : { move, from, moves: 0 });
    this.#forget();
    await call.race(from.pause.goOn(move));
    // A step that takes longer still ends in a pause, which the next call meets.
    if (step) await call.until(this, 'changed', () => this.#step !== step, STEP_WAIT_MS);
    else await call.within(STEP_WAIT_MS, this.js.check(call).catch(ignoring(isTransient)));
    return this.description;
  }

  #endStep(): void {
    this.#step = undefined;
    this.emit('changed');
  }

  async #keep(pause: Pause, frames: OwnFrame[], cause: string, pauseMs: number | undefined): Promise<void> {
    const { vault } = this.parts;
    const [top, ...callers] = frames;
    const { index = 0, variables = [] } = top ?? {};
    const locals =
      top?.line &&
      (await pause
        .evaluate(`${PROBE_GLOBAL}.showWatches(null,${localWatches(variables)})`, index)
        .catch(ignoring(isTransient, 'probe_failed', 'too_complex')));
    if (pause.isOver) return;
    const headline = `Paused ${top ? `at ${placeOf(top)}${nameOf(top)}` : "outside the app's own code"}${cause}`;
    const lines = [
      `${headline}${pauseMs ? `; it goes on by itself after ${pauseMs / 1000} s with no command` : ''}.`,
      top?.code && `code ${cut(vault.redact(top.code), MAX_CODE_CHARS)}`,
      locals && `locals ${hang(cut(vault.redact(locals), MAX_LOCALS_CHARS, 'execute_in_app reads each'))}`,
      callers.length > 0 && `called from ${callers.map((frame) => placeOf(frame) + nameOf(frame)).join(', ')}`,
    ];
    const kept: Kept = { pause, top, pauseMs, headline, description: lines.filter(Boolean).join('\n') };
    if (pauseMs) kept.timer = setTimeout(() => this.#timeOut(kept), pauseMs).unref();
    this.#kept = kept;
    this.js.setHalt({
      error: () => new ToolError('app_paused', kept.description, { hint: NEXT }),
      inScope: (lowered) => inScope(lowered, variables),
      evaluate(code) {
        kept.timer?.refresh();
        return pause.evaluate(code, index);
      },
    });
    this.emit('changed');
  }

  #timeOut({ pause, pauseMs = 0 }: Kept): void {
    this.runtime.log({ level: 'info', message: `the app went on after ${pauseMs / 1000} s at a breakpoint` });
    pause.goOn('resume').catch(ignoring(isTransient));
  }

  #forget(): void {
    if (!this.#kept) return;
    clearTimeout(this.#kept.timer);
    this.#kept = undefined;
    this.js.setHalt(undefined);
    this.emit('changed');
  }

  async #ownFrames(pause: Pause, call: Call): Promise<OwnFrame[]> {
    const frames: OwnFrame[] = [];
    for (const [index, frame] of pause.frames.entries()) {
      const own = await this.#ownFrame(frame, index, call);
      if (own && frames.push(own) > MAX_CALLERS) break;
    }
    return frames;
  }

  /** Undefined for a library's frame, and for one in code that Babel added. */
  async #ownFrame(frame: PausedFrame, index: number, call: Call): Promise<OwnFrame | undefined> {
    const { code } = this.parts;
    const { script, name, lineNumber, columnNumber } = frame;
    const file = script && (await code.fileAt(script, frame, call));
    if (!file || isLibraryFile(file)) return undefined;
    const loaded = await code.find(file, call).catch(ignoring('not_applied'));
    if (!loaded || loaded.script.id !== script.id) return { index, name, file, variables: [] };
    const { outline, offset } = loaded;
    const spot = outline.spotAround({ lineNumber: lineNumber - offset, columnNumber });
    const text = spot && outline.source.split('\n')[spot.line - 1]?.trim();
    return spot && { index, name, file, line: spot.line, code: text, variables: outline.variablesAt(spot) };
  }
}

/** A step is one of the source, and of the app's own code. Undefined when it has arrived. */
function nextMove(step: Step, pause: Pause, [top]: OwnFrame[]): Move | undefined {
  const { from, move } = step;
  if (!top) return 'resume';
  if (++step.moves > MAX_MOVES) return undefined;
  if (top.index > 0) return 'stepOut';
  const depth = pause.frames.length;
  const isSameLine = top.file === from.top?.file && top.line === from.top.line && depth === from.pause.frames.length;
  return isSameLine ? move : undefined;
}
