import { Call } from '../../base/call.ts';
import { messageOf } from '../../base/errors.ts';
import { CdpError, CdpSocket, type Cdp } from '../js/cdp.ts';
import type { JsRuntime } from '../js/js-runtime.ts';
import { listAppPages, type MetroInfo, type MetroPage } from './metro-pages.ts';

const HANDSHAKE_TIMEOUT_MS = 5000;
const ATTACH_TIMEOUT_MS = 15_000;
const YIELDED = 'another debugger took the only slot';

/** `keep` attaches only what was not let go on purpose, `resume` also what we released, and `take` also what another debugger holds. */
export type Claim = 'keep' | 'resume' | 'take';

/** One app's debugger connection through Metro. */
export class MetroApp {
  #attaching?: Promise<void>;

  constructor(
    readonly runtime: JsRuntime,
    public page: MetroPage,
    private readonly stopped: AbortSignal,
    private readonly onDropped: () => void,
  ) {}

  attach(metro: MetroInfo, claim: Claim): Promise<void> {
    const { cdp, state } = this.runtime;
    const isLeftAlone = (state === 'yielded' && claim !== 'take') || (state === 'released' && claim === 'keep');
    if (!this.#attaching && (cdp || isLeftAlone)) return Promise.resolve();
    return (this.#attaching ??= this.#attach(metro).finally(() => (this.#attaching = undefined)));
  }

  async #attach(metro: MetroInfo): Promise<void> {
    using call = new Call(ATTACH_TIMEOUT_MS, this.stopped);
    let cdp: Cdp | undefined;
    try {
      const session = (cdp = await this.#open(metro, call));
      session.on('close', (reason) => this.runtime.cdp === session && this.#onClose(reason, metro));
      await this.runtime.attach(session, call);
    } catch (error) {
      cdp?.close();
      if (this.runtime.state === 'connecting') this.runtime.detach('disconnected', messageOf(error));
    }
  }

  /** Servers differ in the Origin that they accept, and some refuse by dropping the socket, so only an answer counts. */
  async #open(metro: MetroInfo, call: Call): Promise<Cdp> {
    const { host, port } = new URL(metro.origin);
    const { pathname, search } = new URL(this.page.webSocketDebuggerUrl);
    let failure: unknown;
    for (const hostname of ['127.0.0.1', 'localhost']) {
      using step = call.step(HANDSHAKE_TIMEOUT_MS);
      let cdp: Cdp | undefined;
      try {
        cdp = await CdpSocket.open(`ws://${host}${pathname}${search}`, `http://${hostname}:${port}`, step);
        await step.race(introduce(cdp));
        return cdp;
      } catch (error) {
        cdp?.close();
        failure = error;
      }
    }
    throw failure;
  }

  #onClose(reason: string, metro: MetroInfo): void {
    if (reason.includes('NEW_DEBUGGER_OPENED')) return this.runtime.detach('yielded', YIELDED);
    this.runtime.detach(
      'disconnected',
      reason.includes('CONNECTION_LOST') ? 'the app closed or lost Metro' : 'its connection through Metro closed',
    );
    this.onDropped();
    if (!reason && this.#closesWithoutReason())
      this.#attaching = this.#yieldIfStillListed(metro).finally(() => (this.#attaching = undefined));
  }

  /** Before React Native 0.81, being replaced by another debugger looks like any other close. */
  #closesWithoutReason(): boolean {
    const [major, minor = Infinity] = (this.runtime.facts.reactNativeVersion ?? '').split('.').map(Number);
    return major === 0 && minor < 81;
  }

  /** An app that died leaves the list at once. One that is still on it has been taken, and attaching would start a fight. */
  async #yieldIfStillListed(metro: MetroInfo): Promise<void> {
    using call = new Call(HANDSHAKE_TIMEOUT_MS, this.stopped);
    const pages = await listAppPages(metro, call.signal).catch(() => []);
    if (this.runtime.state === 'disconnected' && pages.some(({ id }) => id === this.page.id))
      this.runtime.setState('yielded', YIELDED);
  }
}

/** Without this, React Native logs a notice about an unsupported client. A refusal is an answer too. */
async function introduce(cdp: Cdp): Promise<void> {
  await Promise.all(
    ['ReactNativeApplication.enable', 'FuseboxClient.setClientMetadata'].map((method) =>
      cdp.send(method).catch((error: unknown) => {
        if (!(error instanceof CdpError)) throw error;
      }),
    ),
  );
}
