import { EventEmitter } from 'node:events';
import type { CDPSession, Page } from 'playwright-core';
import { messageOf } from '../../base/errors.ts';
import { CdpError, connectionClosed, type Cdp, type CdpEvents } from '../js/cdp.ts';
import { readProbeSource } from '../js/probe.ts';

interface ContextEvent {
  context?: { origin: string; auxData?: { frameId?: string } };
}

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
    session.on('event', ({ method, params = {} }) => {
      const { context } = params as ContextEvent;
      if (method === 'Runtime.executionContextCreated') {
        if (context?.auxData?.frameId !== topFrameId || (this.#isBlank && !context.origin.startsWith('http'))) return;
        this.#isBlank = false;
      }
      if (!this.#isBlank) this.emit('event', method, params);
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

  async send<Result>(method: string, params?: object): Promise<Result> {
    if (this.#isBlank && method === 'Runtime.evaluate') throw new CdpError('the page has not loaded');
    try {
      return (await this.session.send(method as 'Runtime.enable', params)) as Result;
    } catch (error) {
      throw messageOf(error).includes('Protocol error') ? new CdpError(messageOf(error)) : connectionClosed(error);
    }
  }

  close(): void {
    // Detaching fails only when the page has gone already.
    void this.session.detach().catch(() => {});
  }
}
