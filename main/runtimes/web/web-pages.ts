import type { Page } from 'playwright-core';
import type { Size } from '../../../shared/geometry.ts';
import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { isPageGone } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { isListening } from '../../base/ports.ts';
import { KeyedQueue } from '../../base/queue.ts';
import type { Devices } from '../../devices/devices.ts';
import type { Driver, Listing, Survey } from '../../devices/driver.ts';
import type { Helpers } from '../../devices/helpers.ts';
import { checkPageUrl, isEngine, isLoopback } from '../../devices/web/addresses.ts';
import { PHONE_VIEWPORT, WebBrowser } from '../../devices/web/browser.ts';
import { WebDevice } from '../../devices/web/web-device.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { JsRuntime } from '../js/js-runtime.ts';
import { Symbolicator } from '../js/symbolicator.ts';
import type { MetroInfo } from '../react-native/metro-pages.ts';
import type { Metros } from '../react-native/metros.ts';
import type { Runtimes } from '../runtimes.ts';
import { PageCdp } from './page-cdp.ts';
import { guardEngine, logBrowser } from './page-watch.ts';

interface Parts {
  config: Config;
  devices: Devices;
  runtimes: Runtimes;
  metros: Metros;
  timeline: Timeline;
}

const MAX_PAGES = 10;
const POPUP_TIMEOUT_MS = 30_000;

/** The web pages that were opened: one app for each origin, and one for each window that a page opens. */
export class WebPages implements Driver, AsyncDisposable {
  readonly platform = 'web';
  readonly #browser: WebBrowser;
  readonly #turns = new KeyedQueue();
  readonly #byOrigin = new Map<string, JsRuntime>();
  #opened = 0;

  constructor(
    private readonly parts: Parts,
    helpers: Helpers,
  ) {
    this.#browser = new WebBrowser(helpers, parts.config.env);
    parts.metros.on('up', (metro) => this.#leaveFormerProject(metro));
  }

  /** Resolves once the page's scripts have run. An origin that is open already goes to `url` in the same page. */
  async open(url: URL, viewport: Size | undefined, call: Call): Promise<JsRuntime> {
    checkPageUrl(url, this.parts.config.home);
    using _turn = await this.#turns.enter(url.origin, call);
    const symbolicator = await this.#findDevServer(url, call);
    const known = this.#byOrigin.get(url.origin);
    let device = known && this.#deviceOf(known);
    // A page's density is fixed when it is made.
    if (viewport && JSON.stringify(device?.page.viewportSize()) !== JSON.stringify(viewport)) {
      await device?.power.shutDown(call);
      device = undefined;
    }
    const page = device?.page ?? (await call.race(this.#newPage(viewport ?? PHONE_VIEWPORT)));
    const runtime = known && this.parts.runtimes.has(known) ? known : this.#newRuntime(url);
    this.#byOrigin.set(url.origin, runtime);
    runtime.symbolicator = symbolicator;
    const isNew = !device;
    device ??= await this.#adopt(page, runtime, call);
    if (!runtime.cdp) await call.race(runtime.attach(await call.race(PageCdp.open(page))));
    // A page that is opened again has its device's mocks from its first line.
    await runtime.capabilities.network.mocking?.prepareReload(call);
    try {
      await device.links.open(url.href, call);
    } catch (error) {
      if (isNew) await device.power.shutDown(call);
      throw error;
    }
    await call.until(runtime, 'changed', () => runtime.state !== 'connecting');
    return runtime;
  }

  survey(): Promise<Survey> {
    const listings = this.#pages().map(({ id, name, page }): Listing => {
      const { width, height } = page.viewportSize() ?? PHONE_VIEWPORT;
      const advice = this.#browser.isSandboxed
        ? undefined
        : "This system has no room for Chromium's sandbox: open only pages that you trust.";
      return { id, name, platform: 'web', kind: 'page', state: 'ready', system: `${width}x${height}`, advice };
    });
    return Promise.resolve({ listings, notes: [] });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#browser[Symbol.asyncDispose]();
  }

  /** A page whose port has passed to another project is not that project's app. */
  #leaveFormerProject({ origin, projectRoot }: MetroInfo): void {
    for (const [pageOrigin, runtime] of this.#byOrigin) {
      if (runtime.symbolicator?.metroOrigin !== origin || runtime.projectRoot === projectRoot) continue;
      this.#byOrigin.delete(pageOrigin);
      runtime.detach('disconnected', 'another project has taken its port; connect_app {url} opens that one');
      void this.#deviceOf(runtime)?.page.close().catch(ignoring(isPageGone));
    }
  }

  #pages(): WebDevice[] {
    return this.parts.devices.list().filter((device) => device instanceof WebDevice);
  }

  #deviceOf({ identity }: JsRuntime): WebDevice | undefined {
    return this.#pages().find(({ id }) => id === identity.deviceId);
  }

  /** Expo serves the web from Metro, which then maps stacks and reports builds as it does for a phone. */
  async #findDevServer(url: URL, call: Call): Promise<Symbolicator | undefined> {
    if (!isLoopback(url) || !url.port) return undefined;
    const port = Number(url.port);
    const host = url.hostname.replace(/^\[|\]$|^.+\.(?=localhost)/g, '');
    if (!(await call.race(isListening(port, host))))
      throw new ToolError('page_unreachable', `Nothing listens at ${url.host}.`, {
        hint: 'Start the dev server (npx expo start --web), or correct the port.',
      });
    const found = url.protocol === 'http:' ? await this.parts.metros.connect(port, call, 'keep') : undefined;
    return found && new Symbolicator(found.metro.origin, found.metro.projectRoot);
  }

  async #newPage(viewport: Size): Promise<Page> {
    if (this.#pages().length >= MAX_PAGES)
      throw new ToolError('too_many_pages', `${MAX_PAGES} pages are open already.`, {
        hint: 'Close one: manage_device {action: "shutdown", device}.',
      });
    const context = await this.#browser.newContext(viewport);
    context.on('page', (page) =>
      page.on('close', () => void (context.pages().length || context.close().catch(ignoring(isPageGone)))),
    );
    return context.newPage();
  }

  #newRuntime({ host, origin }: URL): JsRuntime {
    const identity = {
      kind: 'web',
      platform: 'web',
      appName: host,
      deviceName: 'Chromium',
      origin,
      deviceId: `web-${++this.#opened}`,
    } as const;
    return this.parts.runtimes.add((id) => new JsRuntime({ ...identity, id }, this.parts.timeline));
  }

  async #adopt(page: Page, runtime: JsRuntime, call: Call): Promise<WebDevice> {
    const { devices, config } = this.parts;
    const session = await call.race(page.context().newCDPSession(page));
    const device = new WebDevice(runtime.identity.deviceId ?? runtime.identity.id, page, session, config.home);
    page.on('close', () => {
      if (runtime.state !== 'disconnected')
        runtime.detach('disconnected', 'the page was closed; connect_app {url} opens it again');
      devices.remove(device.id);
    });
    page.on('crash', () => {
      runtime.detach('disconnected', 'the page crashed; connect_app {url} opens it again');
      void page.close().catch(ignoring(isPageGone));
    });
    page.on('popup', (popup) => void this.#adoptPopup(popup, runtime).catch(ignoring(isPageGone)));
    devices.add(device);
    await call.race(Promise.all([guardEngine(session, config.home), logBrowser(device, session, runtime)]));
    return device;
  }

  async #adoptPopup(popup: Page, opener: JsRuntime): Promise<void> {
    // A sign-in library opens a blank window at the touch, and gives it an address later.
    await popup.waitForURL(/^https?:/, { waitUntil: 'commit', timeout: 0 });
    const url = new URL(popup.url());
    if (isEngine(url, this.parts.config.home) || this.#pages().length >= MAX_PAGES) {
      opener.log({
        level: 'warn',
        message: `the page opened ${url.origin}, which Appglass closed: it is its own address, or too many pages are open`,
      });
      return popup.close();
    }
    using call = new Call(POPUP_TIMEOUT_MS);
    const runtime = this.#newRuntime(url);
    try {
      await this.#adopt(popup, runtime, call);
      opener.log({
        level: 'info',
        message: `the page opened ${url.href} in a new window, which is app ${runtime.identity.id}`,
      });
      // Its first document keeps the blank one's context, so no event would say that it has loaded.
      await call.race(popup.waitForLoadState('domcontentloaded'));
      await call.race(runtime.attach(await PageCdp.open(popup)));
    } catch (error) {
      runtime.detach('disconnected', popup.isClosed() ? 'the window was closed' : messageOf(error));
    }
  }
}
