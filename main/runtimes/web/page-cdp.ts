import { EventEmitter } from 'node:events';
import type { CDPSession, Page } from 'playwright-core';
import { messageOf } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { isPageGone } from '../../base/expected-errors.ts';
import {
  CdpError,
  connectionClosed,
  type Cdp,
  type CdpEvent,
  type CdpEvents,
  type CdpMethod,
  type CdpParams,
  type CdpResult,
} from '../js/cdp.ts';
import { readProbeSource } from '../js/probe.ts';

/** A page's debugger session. It shows only the top frame, and nothing of the blank page that a new tab starts with. */
export class PageCdp extends EventEmitter<CdpEvents> implements Cdp {
  #isBlank: boolean;

  private constructor(
    private readonly session: CDPSession,
    topFrameId: string,
    url: string,
  ) {
    super();
    this.#isBlank = url === 'about:blank';
    session.on('event', (sent) => {
      const event = [sent.method, sent.params ?? {}] as CdpEvent;
      const [method, params] = event;
      if (method === 'Runtime.executionContextCreated') {
        const { auxData, origin } = params.context;
        if (auxData?.frameId !== topFrameId || (this.#isBlank && !origin.startsWith('http'))) return;
        this.#isBlank = false;
      }
      // A request that is held waits for its answer for ever.
      if (!this.#isBlank || method === 'Fetch.requestPaused') this.emit('event', ...event);
    });
  }

  static async open(page: Page): Promise<PageCdp> {
    const session = await page.context().newCDPSession(page);
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable'),
      // Ahead of the page's own scripts, the probe sees its first requests and React's first commit.
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: `if (self === top) {\n${readProbeSource()}\n}` }),
    ]);
    return new PageCdp(session, frameTree.frame.id, page.url());
  }

  async send<Method extends CdpMethod>(method: Method, ...[params]: CdpParams<Method>): Promise<CdpResult<Method>> {
    if (this.#isBlank && method === 'Runtime.evaluate') throw new CdpError('the page has not loaded');
    try {
      // Playwright has its own copy of the protocol's types.
      return (await this.session.send(method as 'Runtime.enable', params)) as CdpResult<Method>;
    } catch (error) {
      throw messageOf(error).includes('Protocol error') ? new CdpError(messageOf(error)) : connectionClosed(error);
    }
  }

  close(): void {
    void this.session.detach().catch(ignoring(isPageGone));
  }
}
