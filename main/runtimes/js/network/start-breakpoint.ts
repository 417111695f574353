import { randomUUID } from 'node:crypto';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { Cdp, CdpEvent } from '../cdp.ts';
import { liveMethod } from '../interrupts.ts';
import { START_TIMEOUT_MS, type JsRuntime } from '../js-runtime.ts';
import type { Probe } from '../probe.ts';

/**
 * Metro's bundle opens with `var __BUNDLE_START_TIME__=`, and this is the place right after it. Hermes V1 has already
 * passed the bundle's first instruction when it binds a breakpoint, so the start of the line would not do.
 */
const FIRST_EXPRESSION = { lineNumber: 0, columnNumber: 26 };

/** Fast Refresh and lazy imports load bundles too, which hold only modules. */
const isMainBundle = (url: string) => /^https?:.*\.bundle\b/.test(url) && !url.includes('modulesOnly=true');

/**
 * Stands in for a start script before React Native 0.87. A breakpoint that is set by URL outlives a reload, so the app
 * stops in the bundle's first statement, runs the script and goes on. It is set only while it is wanted, because it
 * needs the Debugger domain, and it never changes with the script, because each change would interrupt the app.
 */
export class StartBreakpoint {
  #turn: Promise<void> = Promise.resolve();
  /** The session in which the Debugger domain is on. */
  #enabledIn?: Cdp;
  #bundle?: { url: string; scriptId: string };
  /** It may be left from an earlier session on the same socket. */
  #breakpoint?: { cdp: Cdp; id: string; url: string; isBound: boolean };
  #contextId?: number;

  /** `readScript` gives the code to run, and is asked at each start. */
  constructor(
    private readonly runtime: JsRuntime,
    private readonly isWanted: () => boolean,
    private readonly readScript: () => string,
  ) {
    runtime.hooks.on('session', (cdp) => cdp.on('event', (...event) => this.#onEvent(cdp, event)));
    runtime.hooks.on('tearDown', (cdp) => void this.#takeOut(cdp, true).catch(ignoring(isTransient)));
  }

  /** Whether the next reload will stop at it. */
  get isSet(): boolean {
    const breakpoint = this.#breakpoint;
    return breakpoint?.isBound === true && breakpoint.cdp === this.runtime.cdp && breakpoint.url === this.#bundle?.url;
  }

  /** Sets or removes it. Updates take turns, and one that a reload cuts short is made up for by the next. */
  update(): Promise<void> {
    return (this.#turn = this.#turn.then(async () => {
      const { cdp, probe } = this.runtime;
      if (!cdp || !probe?.greeting) return;
      // A command that is waiting when its run ends is never answered.
      using call = new Call(START_TIMEOUT_MS, probe.signal);
      await call.race(this.isWanted() ? this.#set(cdp, probe) : this.#remove(cdp, probe)).catch(ignoring(isTransient));
    }));
  }

  async #set(cdp: Cdp, probe: Probe): Promise<void> {
    if (this.#enabledIn !== cdp) {
      // The scripts that are loaded are announced before the answer.
      await this.runtime.interrupt(() => {
        this.#enabledIn = cdp;
        return cdp.send('Debugger.enable');
      });
    }
    const url = this.#bundle?.url;
    if (!url || this.isSet || probe.signal.aborted) return;
    await this.runtime.interrupt(async () => {
      const [, { breakpointId: id, locations }] = await Promise.all([
        this.#takeOut(cdp, false),
        cdp.send('Debugger.setBreakpointByUrl', { url, ...FIRST_EXPRESSION }),
      ]);
      this.#breakpoint = { cdp, id, url, isBound: locations.length > 0 };
    });
  }

  async #remove(cdp: Cdp, probe: Probe): Promise<void> {
    if (!this.#breakpoint && this.#enabledIn !== cdp) return;
    // On Hermes V1, switching the domain off deletes the developer's breakpoints too.
    const { hasDevTools } = await probe.callWhenFree('echo', [randomUUID()]);
    if (this.#breakpoint || !hasDevTools)
      await this.runtime.interrupt(async () => this.isWanted() || this.#takeOut(cdp, !hasDevTools));
  }

  /** Sends its commands at once. */
  async #takeOut(cdp: Cdp, disables: boolean): Promise<void> {
    const breakpointId = this.#breakpoint?.id;
    const isDisabling = disables && (this.#enabledIn === cdp || breakpointId !== undefined);
    this.#breakpoint = undefined;
    if (isDisabling) this.#enabledIn = undefined;
    await Promise.all([
      // A new process refuses, as it has never heard of it.
      breakpointId && cdp.send('Debugger.removeBreakpoint', { breakpointId }).catch(ignoring(isTransient)),
      isDisabling && cdp.send('Debugger.disable'),
    ]);
  }

  #onEvent(cdp: Cdp, [method, params]: CdpEvent): void {
    if (method === 'Debugger.scriptParsed') {
      this.#contextId = params.executionContextId;
      if (!isMainBundle(params.url)) return;
      this.#bundle = { url: params.url, scriptId: params.scriptId };
      if (!this.isSet) void this.update();
    }
    if (method !== 'Debugger.paused') return;
    const place = params.callFrames[0]?.location;
    const isAtStart = place?.scriptId === this.#bundle?.scriptId && place?.lineNumber === FIRST_EXPRESSION.lineNumber;
    this.#resume(cdp, isAtStart).catch(ignoring(isTransient));
  }

  /** With the domain on, a `debugger` statement pauses the app too. Only the developer's DevTools may keep it there. */
  async #resume(cdp: Cdp, isAtStart: boolean): Promise<void> {
    const answer = await cdp
      .send('Runtime.callFunctionOn', {
        functionDeclaration: isAtStart ? `function(){${this.readScript()}}` : liveMethod('hasDevTools'),
        executionContextId: this.#contextId,
        returnByValue: true,
      })
      .catch(ignoring(isTransient));
    if (isAtStart || answer?.result.value !== true) await cdp.send('Debugger.resume');
  }
}
