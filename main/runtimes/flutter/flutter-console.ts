import { z } from 'zod';
import type { Call } from '../../base/call.ts';
import { parseMachineLine } from '../../terminals/addresses.ts';
import { plainText } from '../../terminals/plain-text.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { waitForQuiet } from '../../terminals/wait.ts';
import type { ReloadResult } from './reload.ts';

const RELOADED = /^Reloaded ([\d,]+)(?: of [\d,]+)? librar(?:y|ies) in ([\d,.]+) ?(m?s)/;
/** On the web a reload counts no libraries. */
const RESTARTED = /^(?:Restarted|Reloaded) application in ([\d,.]+) ?(m?s)/;
const FAILED =
  /^(Try again after fixing|Hot (reload|restart) (was rejected|failed|not supported)|Reload rejected|Unable to hot (reload|restart)|Lost connection to device|Application finished)/i;
const COMPILER_ERROR = /^\S.*:\d+:\d+: Error: /;
const PROGRESS = /^(Performing hot|Syncing files|\[\{)|^\W*$|^[\d,.]+m?s$/;
/** The reason follows the line that announces a rejection, and nothing marks its end. */
const REASON_QUIET_MS = 150;
const REASON_WAIT_MS = 1000;
const MAX_EXCERPT_LINES = 30;
const MAX_RELOAD_OUTPUT_BYTES = 65_536;

const machineReply = z.tuple([
  z.object({
    id: z.string(),
    method: z.undefined().optional(),
    error: z.unknown().optional(),
    result: z.object({ code: z.number(), message: z.string().nullish() }).optional(),
  }),
]);
const machineLog = z.tuple([
  z.object({
    event: z.string(),
    params: z.object({
      log: z.string().optional(),
      message: z.string().optional(),
      progressId: z.undefined().optional(),
    }),
  }),
]);

const toNumber = (text: string) => Number(text.replaceAll(',', ''));
const toMs = (amount = '', unit = '') => toNumber(amount) * (unit === 's' ? 1000 : 1);

function readSuccess(line: string): ReloadResult | undefined {
  const [, libraries, ...time] = RELOADED.exec(line) ?? [];
  if (libraries) return { success: true, libraries: toNumber(libraries), durationMs: toMs(...time) };
  const [restarted, ...restartTime] = RESTARTED.exec(line) ?? [];
  return restarted ? { success: true, durationMs: toMs(...restartTime) } : undefined;
}

const isConsoleVerdict = (line: string) => FAILED.test(line) || readSuccess(line) !== undefined;

function failure(lines: string[], reason: string): ReloadResult {
  const told = lines
    .flatMap((line) => {
      const params = parseMachineLine(line, machineLog)?.[0].params;
      return (params?.log ?? params?.message ?? line).split('\n');
    })
    .filter((line) => !PROGRESS.test(line));
  const errors = told.filter((line) => COMPILER_ERROR.test(line)).slice(0, 5);
  return { success: false, reason: errors.join('\n') || reason, excerpt: told.slice(-MAX_EXCERPT_LINES).join('\n') };
}

/** The `flutter run` or `flutter attach` in one of our terminals. It alone has the compiler and its messages. */
export class FlutterConsole {
  #requests = 0;
  /** A reload that began before this place in the output is no longer waited for. */
  #givenUpAt = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly machineAppId?: string,
  ) {}

  async reload(restart: boolean, timeoutMs: number, call: Call): Promise<ReloadResult> {
    const { terminal, machineAppId } = this;
    if (!machineAppId && !(await this.#becomesIdle(timeoutMs, call)))
      return { success: false, reason: `flutter was still busy with an earlier reload after ${timeoutMs} ms.` };
    const id = `appglass-${++this.#requests}`;
    const request = [
      { id, method: 'app.restart', params: { appId: machineAppId, fullRestart: restart, reason: 'manual' } },
    ];
    await terminal.sendKeys(machineAppId ? `${JSON.stringify(request)}\n` : restart ? 'R' : 'r', true);
    const { cursor } = await terminal.lastInput;
    const lines = () => this.#linesFrom(cursor).slice(0, -1);
    const isVerdict = (line: string) =>
      machineAppId ? parseMachineLine(line, machineReply)?.[0].id === id : isConsoleVerdict(line);
    const verdict = await call.until(
      terminal,
      'output',
      () => lines().find(isVerdict) ?? (terminal.exit && ''),
      timeoutMs,
    );
    if (!verdict)
      return failure(
        lines(),
        terminal.exit ? 'flutter exited.' : `flutter gave no verdict in ${timeoutMs} ms; the reload may still finish.`,
      );

    const [reply] = parseMachineLine(verdict, machineReply) ?? [];
    if (reply?.result?.code === 0)
      return { success: true, libraries: Number(/^Reloaded (\d+)/.exec(reply.result.message ?? '')?.[1]) || undefined };
    if (reply)
      return failure(lines(), reply.result?.message || JSON.stringify(reply.error ?? 'flutter gave no reason.'));
    const success = readSuccess(verdict);
    if (success) return success;
    await waitForQuiet(terminal, REASON_QUIET_MS, REASON_WAIT_MS, call);
    const all = lines();
    return failure(all, all.slice(all.indexOf(verdict)).slice(0, 5).join('\n'));
  }

  /** A spinner erases itself with backspaces, so what follows it starts a line. The last line may be unfinished. */
  #linesFrom(cursor: number): string[] {
    const { stream, rendered } = this.terminal;
    return plainText(stream.text(Math.max(cursor, stream.start), rendered))
      .split(/[\n\r\b]+/)
      .map((line) => line.trim());
  }

  /** flutter ignores a key that arrives during a reload, and the verdict of that reload would then pass for ours. */
  async #becomesIdle(timeoutMs: number, call: Call): Promise<boolean> {
    const { terminal } = this;
    await terminal.flush();
    const from = Math.max(this.#givenUpAt, terminal.rendered - MAX_RELOAD_OUTPUT_BYTES);
    const isIdle = () => {
      const lines = this.#linesFrom(from);
      const began = lines.findLastIndex((line) => line.startsWith('Performing hot'));
      return began < 0 || lines.slice(began, -1).some(isConsoleVerdict) || terminal.exit !== undefined;
    };
    if (await call.until(terminal, 'output', isIdle, timeoutMs)) return true;
    // Its verdict may have had words that we do not know.
    this.#givenUpAt = terminal.rendered;
    return false;
  }
}
