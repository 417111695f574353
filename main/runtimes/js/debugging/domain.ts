import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import type { Stop } from '../../../../shared/probe/debugger.ts';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { Cdp, CdpEvent } from '../cdp.ts';
import { liveMethod } from '../interrupts.ts';
import { START_TIMEOUT_MS, type JsRuntime } from '../js-runtime.ts';
import type { JsThread } from '../js-thread.ts';
import type { Probe } from '../probe.ts';
import { BreakpointSet, type Binding, type Place } from './breakpoint-set.ts';
import { Pause } from './pause.ts';
import { kindOf, type Script } from './scripts.ts';

/** A part of the engine that needs the Debugger domain at times. */
export interface DomainUser {
  isActive(): boolean;
  /** The code that it needs to have run before the app's first line. It is asked even if it is no longer active. */
  startScript(): string | undefined;
  /** Where it wants breakpoints, in the scripts as they are now. */
  places?(call: Call): Promise<Place[]>;
  /** Resolves with true if it will see to the end of this pause. */
  claim?(pause: Pause, stop: Stop): Promise<boolean>;
}

/**
 * Metro's bundle opens with `var __BUNDLE_START_TIME__=`, and this is the place right after it. Hermes V1 has already
 * passed the bundle's first instruction when it binds a breakpoint, so the start of the line would not do.
 */
const FIRST_EXPRESSION = { lineNumber: 0, columnNumber: 26 };

/**
 * An app's Debugger domain, which is on only while one of its users is active. The app then stops in its bundle's first
 * statement after each reload. Start scripts run during that pause, and breakpoints move to where their code is now.
 */
export class DebuggerDomain {
  /** The present run's, oldest first. Known only while the domain is on. */
  scripts: readonly Script[] = [];
  readonly #users: DomainUser[] = [];
  readonly #breakpoints = new BreakpointSet();
  #turn: Promise<void> = Promise.resolve();
  #enabledIn?: Cdp;
  /** The scripts that are announced before the answer to `Debugger.enable` were loaded earlier. */
  #isCatchingUp = false;
  #wasWiped = false;
  #contextId?: number;
  #pause?: Pause;

  constructor(private readonly runtime: JsRuntime) {
    const { hooks } = runtime;
    hooks.on('session', (cdp, thread) => cdp.on('event', (...event) => this.#onEvent(thread, event)));
    hooks.on('context', () => (this.scripts = []));
    hooks.on('probe', () => void this.update());
    hooks.on('tearDown', (cdp) => void this.#takeOut(cdp, true).catch(ignoring(isTransient)));
    // On Hermes V1, a session that closes deletes the breakpoints of all, and stops their news of scripts.
    hooks.on('devToolsClosed', () => {
      this.#wasWiped = this.#enabledIn !== undefined;
      void this.update();
    });
  }

  /** Whether the next reload will stop before the app's first line. */
  get stopsAtStart(): boolean {
    return this.#startPlaces().some((place) => this.bindingsOf(place).length > 0);
  }

  use(user: DomainUser): void {
    this.#users.push(user);
  }

  bindingsOf(place: Place): Binding[] {
    return this.#breakpoints.bindingsOf(place, this.runtime.cdp);
  }

  /** Brings the app in line with what the users want. Updates take turns, and one that a reload cuts short is made up for by the next. */
  update(): Promise<void> {
    return (this.#turn = this.#turn.then(async () => {
      const { cdp, probe } = this.runtime;
      if (!cdp || !probe || !(probe.greeting ?? probe.thread.isStopped)) return;
      // A command that is waiting when its run ends is never answered.
      using call = new Call(START_TIMEOUT_MS, probe.signal);
      await call
        .race(this.#active().length ? this.#set(cdp, call) : this.#remove(cdp, probe))
        .catch(ignoring(isTransient));
    }));
  }

  #active(): DomainUser[] {
    return this.#users.filter((user) => user.isActive());
  }

  #startPlaces(): Place[] {
    const main = this.scripts.find(({ kind }) => kind === 'main');
    return main ? [{ url: main.url, ...FIRST_EXPRESSION }] : [];
  }

  async #set(cdp: Cdp, call: Call): Promise<void> {
    if (this.#enabledIn !== cdp || this.#wasWiped) await this.runtime.interrupt(() => this.#enable(cdp));
    // Until its bundle has loaded, a new run needs the breakpoints that it has inherited.
    if (!this.#startPlaces().length) return;
    const wanted = await Promise.all(this.#active().map(async (user) => (await user.places?.(call)) ?? []));
    const places = [...this.#startPlaces(), ...wanted.flat()];
    call.signal.throwIfAborted();
    if (!this.#breakpoints.matches(places, cdp))
      await this.runtime.interrupt(() => this.#breakpoints.replace(places, cdp));
  }

  async #enable(cdp: Cdp): Promise<void> {
    const takingOut = this.#takeOut(cdp, true);
    this.#enabledIn = cdp;
    this.#wasWiped = false;
    this.#isCatchingUp = true;
    this.scripts = [];
    await Promise.all([takingOut, cdp.send('Debugger.enable')]);
    this.#isCatchingUp = false;
  }

  async #remove(cdp: Cdp, probe: Probe): Promise<void> {
    // Switching the domain off would end a pause. Its end brings another update.
    const isNeeded = () => this.#active().length > 0 || probe.thread.isStopped;
    if (this.#breakpoints.isEmpty && this.#enabledIn !== cdp) return;
    // On Hermes V1, it also deletes the developer's breakpoints.
    const echo = await probe.thread.unlessStopped(() => probe.callWhenFree('echo', [randomUUID()]));
    const disables = echo?.hasDevTools === false;
    if (!this.#breakpoints.isEmpty || disables)
      await this.runtime.interrupt(async () => this.#active().length || this.#takeOut(cdp, disables && !isNeeded()));
  }

  /** Sends its commands at once. */
  async #takeOut(cdp: Cdp, disables: boolean): Promise<void> {
    const isDisabling = disables && (this.#enabledIn === cdp || !this.#breakpoints.isEmpty);
    if (isDisabling) this.#enabledIn = undefined;
    await Promise.all([this.#breakpoints.replace([], cdp), isDisabling && cdp.send('Debugger.disable')]);
  }

  #onEvent(thread: JsThread, [method, params]: CdpEvent): void {
    if (method === 'Debugger.scriptParsed') this.#onScript(params);
    if (method === 'Debugger.breakpointResolved') this.#breakpoints.noteBound(params.breakpointId, params.location);
    if (method === 'Debugger.resumed' && this.#pause) this.#pause.isOver = true;
    if (method === 'Debugger.resumed' && !this.#active().length) void this.update();
    if (method !== 'Debugger.paused') return;
    const pause = (this.#pause = new Pause(thread, params.callFrames, this.scripts));
    void this.#onPaused(thread.cdp, pause)
      .catch(ignoring(isTransient))
      .then((isKept) => (isKept ? undefined : pause.goOn('resume')))
      .catch(ignoring(isTransient));
  }

  #onScript({ scriptId: id, url, executionContextId }: Protocol.Debugger.ScriptParsedEvent): void {
    const kind = kindOf(url);
    if (kind === 'main' || this.#contextId === undefined) this.#contextId = executionContextId;
    if (!kind) return;
    this.scripts = [...this.scripts, { id, url, kind, loadedAt: this.#isCatchingUp ? undefined : Date.now() }];
    void this.update();
  }

  /** Resolves with whether the app is to stay paused. With the domain on, a `debugger` statement pauses it too. */
  async #onPaused(cdp: Cdp, pause: Pause): Promise<boolean> {
    const [top] = pause.frames;
    if (top?.script?.kind === 'main' && top.lineNumber === FIRST_EXPRESSION.lineNumber) {
      for (const script of this.#users.flatMap((user) => user.startScript() ?? []))
        await this.#callInApp(cdp, `function(){${script}}`);
      await this.update();
      return false;
    }
    const stop = ((await this.#callInApp(cdp, liveMethod('takeStop'))) ?? { hasDevTools: false }) as Stop;
    if (Array.isArray(stop.hotUrls)) {
      const coming = stop.hotUrls.filter((url) => kindOf(String(url)) === 'hot');
      this.scripts = [...this.scripts, ...coming.map((url): Script => ({ url, kind: 'hot', loadedAt: Date.now() }))];
      await this.update();
      return false;
    }
    // A session that we are leaving keeps no pause of its own.
    const users = cdp === this.runtime.cdp ? this.#users : [];
    for (const user of users) if (await user.claim?.(pause, stop).catch(ignoring(isTransient))) return true;
    return stop.hasDevTools && !stop.breakpoints && !stop.spent;
  }

  async #callInApp(cdp: Cdp, functionDeclaration: string): Promise<unknown> {
    const request = { functionDeclaration, executionContextId: this.#contextId, returnByValue: true };
    const answer = await cdp.send('Runtime.callFunctionOn', request).catch(ignoring(isTransient));
    return answer?.exceptionDetails ? undefined : answer?.result.value;
  }
}
