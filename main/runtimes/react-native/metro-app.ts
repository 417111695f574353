import { isTooOld, minorOf, OLDEST_SUPPORTED } from '../../../shared/react-native.ts';
import { Call } from '../../base/call.ts';
import { isTransient, messageOf, ToolError } from '../../base/errors.ts';
import { isRequestFailure } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { CdpSocket } from '../js/cdp.ts';
import type { JsRuntime } from '../js/js-runtime.ts';
import { openDebugger } from './debugger-socket.ts';
import { isLegacyPage, listAppPages, type MetroInfo, type MetroPage } from './metro-pages.ts';

const LIST_TIMEOUT_MS = 5000;
const LEAVE_TIMEOUT_MS = 1500;
/** How long a page may be off Metro's list before its app counts as closed, and no longer as reloading. */
const NEW_PAGE_PATIENCE_MS = 15_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;
const YIELDED = 'another debugger took the only slot';
const TOO_OLD = `Appglass needs ${OLDEST_SUPPORTED} or later, and this app is older`;
const UPGRADE_HINT = 'Upgrade the app. Until then, its device can still be read and touched.';

/** `keep` attaches only what was not let go on purpose, `resume` also what we released, and `take` also what another debugger holds. */
export type Claim = 'keep' | 'resume' | 'take';

/** A debugger socket to one page, from the moment that it is asked for. */
interface Line {
  page: MetroPage;
  closer: AbortController;
  opening?: Promise<void>;
  socket?: CdpSocket;
}

/** One app's debugger connection through Metro. */
export class MetroApp {
  #line?: Line;
  #failures = 0;
  #retryAt = 0;
  #unlistedSince?: number;
  /** Attaching waits for this, which finds out whether a socket closed because another debugger came. */
  #judging?: Promise<void>;

  constructor(
    readonly runtime: JsRuntime,
    private readonly stopped: AbortSignal,
    private readonly onDropped: () => void,
  ) {
    runtime.hooks.on('stale', () => this.#startSession());
    runtime.on('changed', () => {
      if (runtime.state !== 'connected') return;
      this.#failures = 0;
      if (!isTooOld(runtime.facts.reactNativeVersion)) return;
      this.#retryAt = Infinity;
      void this.#letGo('disconnected', TOO_OLD, UPGRADE_HINT);
    });
  }

  /** Attaches to the page that Metro lists now. Resolves once its socket is open or has failed. */
  async follow(metro: MetroInfo, page: MetroPage, claim: Claim): Promise<void> {
    const { runtime } = this;
    await this.#judging;
    const wasUnlisted = this.#unlistedSince !== undefined;
    this.#unlistedSince = undefined;
    // A new React host, as after a reload in Expo Go, is a new page. Metro leaves the old page's socket open.
    if (this.#line && this.#line.page.id !== page.id) this.#abandonPage();
    if ((runtime.state === 'yielded' && claim !== 'take') || (runtime.state === 'released' && claim === 'keep')) return;
    if (isLegacyPage(page)) return runtime.setState('disconnected', TOO_OLD, UPGRADE_HINT);
    if (runtime.cdp || (claim === 'keep' && !wasUnlisted && performance.now() < this.#retryAt)) return;
    if (this.#line?.socket) return this.#startSession();
    this.#line ??= { page, closer: new AbortController() };
    await (this.#line.opening ??= this.#open(metro, this.#line));
  }

  /** Metro lists no page for this app. */
  noteUnlisted(): void {
    if (this.#line) this.#abandonPage();
    this.#unlistedSince ??= performance.now();
    if (this.runtime.state === 'connecting' && performance.now() - this.#unlistedSince > NEW_PAGE_PATIENCE_MS)
      this.runtime.setState('disconnected', 'the app closed its project');
  }

  /** Takes our hooks out of the app and stays away from it. */
  release(reason: string): Promise<void> {
    return this.#letGo('released', reason);
  }

  /** Lets go, and closes the socket whatever else is attached. */
  async close(reason: string): Promise<void> {
    await this.release(reason);
    this.#hangUp();
  }

  async #letGo(state: 'released' | 'disconnected', reason: string, hint?: string): Promise<void> {
    const line = this.#line;
    using call = new Call(2 * LEAVE_TIMEOUT_MS);
    await call.within(LEAVE_TIMEOUT_MS, this.runtime.leave(state, reason, hint));
    // On Hermes V1, closing any session deletes the breakpoints of all. So one that is in nobody's way stays open, and idle.
    const staysOpen = line?.socket && line.page.reactNative?.capabilities?.supportsMultipleDebuggers;
    if (!staysOpen && this.#line === line && !this.runtime.cdp) this.#hangUp();
  }

  async #open(metro: MetroInfo, line: Line): Promise<void> {
    try {
      line.socket = await openDebugger(metro, line.page, AbortSignal.any([line.closer.signal, this.stopped]));
    } catch (error) {
      if (this.#line !== line) return;
      this.#hangUp();
      return this.#fail(error);
    }
    line.socket.on('close', (reason) => this.#line === line && this.#onClose(reason, metro, line.page));
    // Between two sessions, nothing else would end a pause that the earlier one's breakpoint causes.
    line.socket.on('event', (...[method]) => {
      if (method === 'Debugger.paused' && !this.runtime.cdp)
        line.socket?.send('Debugger.resume').catch(ignoring(isTransient));
    });
    if (this.#line === line) this.#startSession();
  }

  #startSession(): void {
    const cdp = this.#line?.socket?.newSession();
    if (cdp) this.runtime.attach(cdp).catch((error: unknown) => this.runtime.cdp === cdp && this.#fail(error));
  }

  /** Each try opens a session in the app, so they grow rare. */
  #fail(error: unknown): void {
    this.#retryAt = performance.now() + Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.runtime.detach('disconnected', messageOf(error), error instanceof ToolError ? error.hint : undefined);
  }

  #abandonPage(): void {
    this.#hangUp();
    this.#retryAt = 0;
    if (this.runtime.cdp) this.runtime.restarted();
  }

  #hangUp(): void {
    const line = this.#line;
    this.#line = undefined;
    line?.closer.abort();
  }

  #onClose(reason: string, metro: MetroInfo, page: MetroPage): void {
    const { runtime } = this;
    this.#hangUp();
    if (!runtime.cdp) return;
    if (reason.includes('NEW_DEBUGGER_OPENED')) return runtime.detach('yielded', YIELDED);
    runtime.detach(
      'disconnected',
      reason.includes('CONNECTION_LOST') ? 'the app closed or lost Metro' : 'its connection through Metro closed',
    );
    this.onDropped();
    // Before React Native 0.81, being replaced by another debugger looks like any other close.
    if (!reason && (minorOf(runtime.facts.reactNativeVersion) ?? Infinity) < 81)
      this.#judging = this.#yieldIfStillListed(metro, page);
  }

  /** An app that died leaves the list at once. One that is still on it has been taken, and attaching would start a fight. */
  async #yieldIfStillListed(metro: MetroInfo, page: MetroPage): Promise<void> {
    using call = new Call(LIST_TIMEOUT_MS, this.stopped);
    const pages = await listAppPages(metro, call.signal).catch(ignoring(isRequestFailure));
    if (this.runtime.state === 'disconnected' && pages?.some(({ id }) => id === page.id))
      this.runtime.setState('yielded', YIELDED);
  }
}
