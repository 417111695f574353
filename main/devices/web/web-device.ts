import { setTimeout as pause } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import type { Point } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import type { Capture } from '../../imaging/picture.ts';
import {
  isCharacterKey,
  type Appearance,
  type Device,
  type Display,
  type Orientation,
  type Place,
  type Stroke,
} from '../device.ts';
import { Gestures, MAX_KEY_MS } from '../gesture.ts';
import { poll } from '../poll.ts';
import { lookUp } from '../refusal.ts';
import { playStrokes } from '../strokes.ts';
import { checkPageUrl } from './addresses.ts';
import { PHONE_VIEWPORT, pixelsPerPointOf } from './browser.ts';
import { WEB_KEYS } from './keys.ts';

const PERMISSIONS = {
  camera: ['camera'],
  microphone: ['microphone'],
  location: ['geolocation'],
  notifications: ['notifications'],
  clipboard: ['clipboard-read', 'clipboard-write'],
  dialogs: ['dialogs'],
};
const MAX_KEYED_CHARS = 200;
const IS_THE_APP = {
  reason: 'the page is the app',
  hint: 'Use connect_app {url}, reload_app, or manage_device with open_url or shutdown.',
};

/** One page of the browser, with a touch screen. */
export class WebDevice implements Device {
  readonly platform = 'web';
  readonly name = 'Chromium';
  readonly lacks = {
    packages: IS_THE_APP,
    devMenu: IS_THE_APP,
    accessibility: { reason: 'a page is read through its runtime', hint: 'Attach it again with connect_app {url}.' },
    nativeLog: { reason: "the browser's own messages are in the console log", hint: 'Use get_logs.' },
    ports: { reason: 'it runs on this computer', hint: 'Use localhost as it is.' },
  };
  readonly #granted = new Set<string>();
  readonly #gestures = new Gestures();

  constructor(
    readonly id: string,
    readonly page: Page,
    private readonly session: CDPSession,
    private readonly home: string,
  ) {}

  /** Whether confirm() and prompt() are answered with OK. */
  get acceptsDialogs(): boolean {
    return this.#granted.has('dialogs');
  }

  display(): Promise<Display> {
    const { width, height } = this.#viewport;
    const pixelsPerPoint = pixelsPerPointOf(this.#viewport);
    return Promise.resolve({
      sizePx: { width: width * pixelsPerPoint, height: height * pixelsPerPoint },
      pixelsPerPoint,
    });
  }

  /** Hiding the caret, as Playwright does by default, would change the page. */
  async screenshot(call: Call): Promise<Capture> {
    return { data: await this.#do(this.page.screenshot({ caret: 'initial', timeout: call.remainingMs }), call) };
  }

  untilIdle(call: Call): Promise<void> {
    return this.#gestures.untilIdle(call);
  }

  readonly touch = {
    tap: (at: Point, call: Call) => this.#do(this.page.touchscreen.tap(at.x, at.y), call),
    drag: (from: Point, to: Point, durationMs: number, call: Call) =>
      this.multiTouch.perform([{ from, to }], durationMs, call),
  };

  readonly multiTouch = {
    perform: (strokes: Stroke[], durationMs: number, call: Call) => {
      const send = (type: 'touchStart' | 'touchMove' | 'touchEnd', fingers: Point[]) =>
        this.session.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: fingers.map((finger, id) => ({ ...finger, id })),
        });
      const play = () =>
        playStrokes(strokes, durationMs, call, {
          move: (fingers, isFirst) => call.race(send(isFirst ? 'touchStart' : 'touchMove', fingers)),
          lift: () => send('touchEnd', []),
        });
      return this.#do(this.#gestures.perform(durationMs, call, play), call);
    },
  };

  readonly keys = {
    press: async (key: string, call: Call, { durationMs = 0 } = {}) => {
      const name = isCharacterKey(key)
        ? key
        : lookUp(WEB_KEYS, key.replace(/^(KEYCODE_)?(DPAD_|ARROW_?)?/i, ''), 'key');
      if (name === 'Back' || name === 'Forward') return this.#travel(name === 'Back' ? -1 : 1, call);
      await this.#do(this.page.keyboard.down(name), call);
      await call.race(pause(durationMs)).finally(() => this.#do(this.page.keyboard.up(name), call));
    },
  };

  readonly keyboard = {
    canType: () => true,
    // A line break that is typed would submit a form, and a long text is better pasted.
    type: (text: string, call: Call) =>
      this.#do(
        this.#gestures.perform(MAX_KEYED_CHARS * MAX_KEY_MS, call, () =>
          text.length > MAX_KEYED_CHARS || /[\n\r\t]/.test(text)
            ? this.page.keyboard.insertText(text)
            : this.page.keyboard.type(text),
        ),
        call,
      ),
    erase: async (count: number, call: Call) => {
      const keys = ['ControlOrMeta+a', 'ArrowRight', ...Array<string>(count).fill('Backspace')];
      for (const key of keys) await this.#do(this.page.keyboard.press(key), call);
    },
  };

  readonly links = {
    open: async (url: string, call: Call) => {
      checkPageUrl(new URL(url), this.home);
      await call.race(
        this.page.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((cause: unknown) => {
          throw new ToolError(
            'page_unreachable',
            `${url} did not load: ${/net::\w+/.exec(messageOf(cause))?.[0] ?? messageOf(cause).split('\n')[0]}`,
            {
              hint: 'Check the address, and that its server runs.',
              cause,
            },
          );
        }),
      );
      return undefined;
    },
  };

  readonly appData = {
    clear: async (_appId: string, call: Call) => {
      const { origin } = new URL(this.page.url());
      const clearing = [
        this.page.context().clearCookies(),
        this.session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' }),
        this.session.send('DOMStorage.clear', { storageId: { securityOrigin: origin, isLocalStorage: false } }),
      ];
      await this.#do(Promise.all(clearing), call);
    },
  };

  readonly appearance = {
    set: (colorScheme: Appearance, call: Call) => this.#do(this.page.emulateMedia({ colorScheme }), call),
  };
  readonly location = {
    set: (place: Place | undefined, call: Call) => this.#do(this.page.context().setGeolocation(place ?? null), call),
  };
  readonly power = {
    // Chromium forgets a request to close a page that is between two documents.
    shutDown: async (call: Call) => {
      const context = this.page.context();
      if (context.pages().length === 1) return call.race(context.close());
      await poll(
        () =>
          this.session.send('Page.close').then(
            () => this.page.isClosed(),
            () => this.page.isClosed(),
          ),
        call,
      );
    },
  };

  readonly orientation = {
    set: (orientation: Orientation, call: Call) => {
      const { width, height } = this.#viewport;
      const isTurned = orientation.startsWith('landscape') !== width > height;
      return this.#do(this.page.setViewportSize(isTurned ? { width: height, height: width } : { width, height }), call);
    },
  };

  readonly permissions = {
    set: async (_appId: string, name: string, granted: boolean, call: Call) => {
      const names = lookUp(PERMISSIONS, name, 'permission');
      for (const each of names) this.#granted[granted ? 'add' : 'delete'](each);
      const context = this.page.context();
      await this.#do(context.clearPermissions(), call);
      await this.#do(context.grantPermissions([...this.#granted].filter((each) => each !== 'dialogs')), call);
      return names;
    },
  };

  get #viewport() {
    return this.page.viewportSize() ?? PHONE_VIEWPORT;
  }

  async #travel(step: number, call: Call): Promise<void> {
    const { currentIndex, entries } = await this.#do(this.session.send('Page.getNavigationHistory'), call);
    const entry = entries[currentIndex + step];
    if (!entry || entry.url === 'about:blank')
      throw new ToolError('no_effect', `There is no page to go ${step < 0 ? 'back' : 'forward'} to.`, {
        hint: 'Use a link on the page, or navigate.',
      });
    await this.#do(this.page[step < 0 ? 'goBack' : 'goForward']({ waitUntil: 'commit' }), call);
  }

  async #do<Result>(work: Promise<Result>, call: Call): Promise<Result> {
    try {
      return await call.race(work);
    } catch (cause) {
      if (cause instanceof ToolError) throw cause;
      const hint = 'Open it again with connect_app {url}.';
      if (this.page.isClosed()) throw new ToolError('device_gone', `The page ${this.id} was closed.`, { hint, cause });
      throw new ToolError('device_error', `The browser refused: ${messageOf(cause).split('\n')[0]}`, { hint, cause });
    }
  }
}
