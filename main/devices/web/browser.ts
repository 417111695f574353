import type { Browser, BrowserContext } from 'playwright-core';
import type { Size } from '../../../shared/geometry.ts';
import { messageOf } from '../../base/errors.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Helpers } from '../helpers.ts';
import { refusal } from '../refusal.ts';

export const PHONE_VIEWPORT: Size = { width: 412, height: 915 };
const MAX_DENSE_SIDE = 1000;

/** Twice the pixels keep small text readable, for as long as a screenshot needs no scaling down. */
export const pixelsPerPointOf = ({ width, height }: Size): number =>
  Math.max(width, height) <= MAX_DENSE_SIDE ? 2 : 1;

/** The user's Chrome, started on first use with an empty profile: their own cookies and tabs stay out of reach. */
export class WebBrowser implements AsyncDisposable {
  isSandboxed = true;
  #running?: Promise<Browser>;

  constructor(
    private readonly helpers: Helpers,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async newContext(viewport: Size): Promise<BrowserContext> {
    this.#running ??= this.#launch().then(
      (browser) => browser.on('disconnected', () => (this.#running = undefined)),
      (error: unknown) => {
        this.#running = undefined;
        throw error;
      },
    );
    return (await this.#running).newContext({
      viewport,
      deviceScaleFactor: pixelsPerPointOf(viewport),
      hasTouch: true,
      acceptDownloads: false,
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // One that never started has nothing to close.
    await this.#running?.then((browser) => browser.close()).catch(ignoring(isToolError));
  }

  async #launch(): Promise<Browser> {
    const [{ chromium }, executablePath, env] = await Promise.all([
      import('playwright-core'),
      this.helpers.require('chrome'),
      this.helpers.childEnv(),
    ]);
    const isLinux = process.platform === 'linux';
    const launch = () =>
      chromium.launch({
        executablePath,
        env,
        headless: this.env.APPGLASS_HEADLESS === '1' || (isLinux && !env.DISPLAY && !env.WAYLAND_DISPLAY),
        chromiumSandbox: this.isSandboxed,
        // The page still gets both fingers, but the browser's own zoom would move every coordinate.
        args: ['--disable-pinch', '--overscroll-history-navigation=0'],
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
    try {
      return await launch().catch((error: unknown) => {
        // Most containers, and root, cannot have Chromium's sandbox. list_devices says when it is off.
        if (!isLinux || !/sandbox/i.test(messageOf(error))) throw error;
        this.isSandboxed = false;
        return launch();
      });
    } catch (error) {
      throw refusal(
        `${executablePath} did not start`,
        messageOf(error),
        'Point APPGLASS_BROWSER at a recent Chrome, Chromium or Edge.',
      );
    }
  }
}
