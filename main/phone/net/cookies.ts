import type { CookieJar } from 'tough-cookie';
import type { Store } from '../storage.ts';

/** The app's cookies, which outlast a reload. The library loads with the first cookie, since most apps set none. */
export class Cookies {
  #jar?: Promise<CookieJar>;

  constructor(private readonly store: Store) {}

  async headerFor(url: URL): Promise<string> {
    return this.store.size ? (await this.#open()).getCookieString(url.href) : '';
  }

  async keep(url: URL, cookies: string[] = []): Promise<void> {
    if (!cookies.length) return;
    const jar = await this.#open();
    for (const cookie of cookies) await jar.setCookie(cookie, url.href, { ignoreError: true });
    this.store.set('jar', JSON.stringify(await jar.serialize())).save();
  }

  /** True if there were any. */
  clear(): boolean {
    this.#jar = undefined;
    const had = this.store.delete('jar');
    if (had) this.store.save();
    return had;
  }

  #open(): Promise<CookieJar> {
    const saved = this.store.get('jar');
    return (this.#jar ??= import('tough-cookie').then(({ CookieJar }) =>
      saved ? CookieJar.deserialize(saved) : new CookieJar(),
    ));
  }
}
