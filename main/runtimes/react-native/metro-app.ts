import { Call } from '../../base/call.ts';
import { messageOf } from '../../base/errors.ts';
import { CdpError, CdpSocket, type Cdp } from '../js/cdp.ts';
import type { JsRuntime } from '../js/js-runtime.ts';
import type { MetroInfo, MetroPage } from './metro-pages.ts';

const HANDSHAKE_TIMEOUT_MS = 5000;
const ATTACH_TIMEOUT_MS = 15_000;

/** One app's debugger connection through Metro. */
export class MetroApp {
  #attaching?: Promise<void>;

  constructor(
    readonly runtime: JsRuntime,
    public page: MetroPage,
    private readonly stopped: AbortSignal,
    private readonly onDropped: () => void,
  ) {}

  /** `insist` also takes back a slot that was yielded or released. */
  attach(metro: MetroInfo, insist: boolean): Promise<void> {
    const { cdp, state } = this.runtime;
    if (!this.#attaching && (cdp || (!insist && (state === 'yielded' || state === 'released'))))
      return Promise.resolve();
    return (this.#attaching ??= this.#attach(metro).finally(() => (this.#attaching = undefined)));
  }

  async #attach(metro: MetroInfo): Promise<void> {
    using call = new Call(ATTACH_TIMEOUT_MS, this.stopped);
    let cdp: Cdp | undefined;
    try {
      const session = (cdp = await this.#open(metro, call));
      session.on('close', (reason) => this.runtime.cdp === session && this.#onClose(reason));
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

  #onClose(reason: string): void {
    if (reason.includes('NEW_DEBUGGER_OPENED'))
      return this.runtime.detach('yielded', 'another debugger took the only slot');
    this.runtime.detach(
      'disconnected',
      reason.includes('CONNECTION_LOST') ? 'the app closed or lost Metro' : 'its connection through Metro closed',
    );
    this.onDropped();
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
