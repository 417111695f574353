import { BUILD } from '../handset.ts';
import type { CdpRequest } from '../run/protocol.ts';
import type { App } from '../system/app.ts';
import { MetroSocket, type MetroMessage } from './metro-socket.ts';
import { Page } from './page.ts';

const DEVICE_NAME = `${BUILD.model} - ${BUILD.release} - API ${BUILD.sdk}`;

/** The app's end of Metro's inspector proxy: its list of pages, and the sessions with them. */
class InspectorLink {
  /** The last is the running host's. */
  #pages: Page[] = [];
  #lastPageId = 0;
  readonly #socket: MetroSocket;

  constructor(private readonly app: App) {
    const query = Object.entries({
      name: DEVICE_NAME,
      app: app.packageName,
      device: app.deviceId,
      profiling: false,
    }).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    this.#socket = new MetroSocket(app, `/inspector/device?${query.join('&')}`, {
      onMessage: (message) => this.#receive(message),
      onLost: () => this.#pages.forEach((page) => page.closeAll()),
      backsOff: () => app.traits.backsOff,
    });
    app.on('loading', () => this.#prepareHost());
    app.on('networkChanged', () => this.#socket.replace());
    app.on('killed', () => {
      this.#removePages();
      this.#lastPageId = 0;
    });
  }

  /** React Native keeps its host over a reload. Expo Go makes a new one, and on Android leaves the old one listed. */
  #prepareHost(): void {
    const { newHostOnReload } = this.app.options;
    if (this.#pages.length && !newHostOnReload) return;
    if (newHostOnReload === 'listed') this.#pages.at(-1)?.retire();
    else this.#removePages();
    this.#pages.push(new Page(String(++this.#lastPageId), this.app));
  }

  /** Metro is told that the sessions are over, but it leaves their debuggers' sockets open. */
  #removePages(): void {
    for (const page of this.#pages.splice(0)) {
      for (const sessionId of page.closeAll()) this.#send('disconnect', { pageId: page.id, sessionId });
      page.retire();
    }
  }

  #receive({ event, payload }: MetroMessage): void {
    if (event === 'getPages')
      return this.#send(
        event,
        this.#pages.map((page) => this.#describe(page)),
      );
    const page = this.#pages.find(({ id }) => id === payload?.pageId);
    if (!payload) return;
    const { pageId, sessionId, wrappedEvent } = payload;
    if (event === 'wrappedEvent') page?.session(sessionId)?.handle(JSON.parse(wrappedEvent) as CdpRequest);
    if (event === 'disconnect') page?.close(sessionId);
    if (event !== 'connect') return;
    if (!page) return this.#send('disconnect', { pageId, sessionId });
    page.open(sessionId, (message) =>
      this.#send('wrappedEvent', { pageId, sessionId, wrappedEvent: JSON.stringify(message) }),
    );
  }

  #describe({ id }: Page): object {
    const { packageName, traits } = this.app;
    // Without the first, Metro closes a page's debugger when another arrives.
    const byVersion = traits.hasManyDebuggers ? { supportsMultipleDebuggers: true } : { prefersFuseboxFrontend: true };
    return {
      id,
      title: `${packageName} (${DEVICE_NAME})`,
      description: 'React Native Bridgeless [C++ connection]',
      app: packageName,
      capabilities: { nativePageReloads: true, nativeSourceCodeFetching: false, ...byVersion },
    };
  }

  #send(event: string, payload: unknown): void {
    this.#socket.send({ event, payload });
  }
}

/** The two sockets that a debug build keeps open to Metro: the inspector proxy, and the reload broadcast. */
export function linkToMetro(app: App): void {
  new InspectorLink(app);
  new MetroSocket(app, '/message', {
    onMessage({ method }) {
      if (method === 'reload') void app.start();
      if (method === 'devMenu') app.thread?.calls.tell('pressKey', 'MENU', []);
    },
  });
}
