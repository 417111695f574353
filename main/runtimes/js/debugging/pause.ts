import type { Protocol } from 'devtools-protocol';
import { ToolError } from '../../../base/errors.ts';
import type { JsThread } from '../js-thread.ts';
import { asFrameCode } from './frame-code.ts';
import type { Position, Script } from './scripts.ts';

export type Move = 'resume' | 'stepOver' | 'stepInto' | 'stepOut';

export interface PausedFrame extends Position {
  name: string;
  /** Absent for code that Metro did not serve, such as the probe. */
  script?: Script;
}

/** One stop of the app's thread in the debugger. Any command is safe while it lasts. */
export class Pause {
  /** Innermost first. */
  readonly frames: PausedFrame[];
  isOver = false;

  constructor(
    private readonly thread: JsThread,
    private readonly callFrames: Protocol.Debugger.CallFrame[],
    scripts: readonly Script[],
  ) {
    this.frames = callFrames.map(({ functionName, location: { scriptId, lineNumber, columnNumber = 0 } }) => ({
      name: functionName,
      lineNumber,
      columnNumber,
      script: scripts.find(({ id }) => id === scriptId),
    }));
  }

  /** Evaluates code in a frame's scope. As with `JsThread.evaluate`, the result is a string. */
  async evaluate(code: string, frame: number): Promise<string> {
    if (this.isOver)
      throw new ToolError('app_refused', 'The app is no longer paused.', { hint: 'Read it with get_screen_state.' });
    const { result, exceptionDetails } = await this.thread.cdp.send('Debugger.evaluateOnCallFrame', {
      callFrameId: this.callFrames[frame]?.callFrameId ?? '',
      expression: asFrameCode(code),
      returnByValue: true,
      silent: true,
    });
    if (!exceptionDetails) return String(result.value);
    throw new ToolError('probe_failed', exceptionDetails.exception?.description ?? exceptionDetails.text, {
      hint: 'Try simpler code, or let the app go on: breakpoint {action: "continue"}.',
    });
  }

  /** Only the first move counts: a second would interrupt an app that is running. */
  async goOn(move: Move): Promise<void> {
    if (this.isOver) return;
    this.isOver = true;
    this.thread.isStopped = false;
    await this.thread.cdp.send(`Debugger.${move}`);
  }
}
