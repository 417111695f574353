import type { ProbeApi } from '../../shared/probe/api.ts';
import type { Call } from '../base/call.ts';
import { hasCode, ToolError } from '../base/errors.ts';
import type { Answer, Arguments } from '../runtimes/js/probe.ts';
import type { App } from './app.ts';
import { isAppAway } from './wait-until.ts';

/**
 * One run of an app, for work that asks it several questions. Element keys, store indexes and recorded touches mean
 * nothing to the next run, so once the app has restarted every question fails with `app_reloaded`.
 */
export class AppRun {
  /** Unknown while the app is starting: it is then the run that takes the first question. */
  #epoch?: number;

  constructor(readonly app: App) {
    if (app.runtime?.state === 'connected') this.#epoch = app.runtime.epoch;
  }

  /** Whether a later run has begun. A mere reconnect is not one. */
  get isReplaced(): boolean {
    return this.#epoch !== undefined && this.#epoch !== this.app.runtime?.epoch;
  }

  async ask<Name extends keyof ProbeApi>(method: Name, args: Arguments<Name>, call: Call): Promise<Answer<Name>> {
    const js = this.app.need('debugger');
    const probe = await js.liveProbe(call);
    this.#epoch ??= this.app.runtime?.epoch;
    if (this.isReplaced)
      throw new ToolError('app_reloaded', 'The app restarted during the call.', {
        hint: 'Read the screen again with get_screen_state.',
      });
    return js.unlessPaused(() => probe.call(method, args, call));
  }

  /** Whether the app has restarted. A connection that is being made again is waited for, since only its end can tell. */
  async hasRestarted(call: Call): Promise<boolean> {
    const { runtime } = this.app;
    if (this.#epoch !== undefined && !this.isReplaced && runtime?.state === 'connecting')
      await runtime.connected(call).catch((error: unknown) => {
        if (!hasCode(error, 'app_gone')) throw error;
      });
    return this.isReplaced;
  }

  /** Whether a question failed because the app restarted. One that restarts as a new page or process only seems to have gone. */
  async restartExplains(error: unknown, call: Call): Promise<boolean> {
    return hasCode(error, 'app_reloaded') || (isAppAway(error) && this.hasRestarted(call));
  }
}
