import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { Cdp } from '../cdp.ts';
import type { JsRuntime } from '../js-runtime.ts';

/** Our script in one session. It has no identifier where the runtime refused it. */
interface Installed {
  cdp: Cdp;
  key: string;
  identifier?: string;
}

/**
 * Puts the rules in place before the app's first line, from React Native 0.87 and in a page. An older React Native
 * passes the command on to Hermes, which it interrupts, so it is tried only once in a session.
 */
export class StartScript {
  #installed: Promise<Installed | undefined> = Promise.resolve(undefined);

  /** `readKey` gives a key that changes when the script does. */
  constructor(
    private readonly runtime: JsRuntime,
    private readonly readKey: () => string,
    private readonly readScript: () => string,
  ) {}

  begin(cdp: Cdp): void {
    // The trial is empty, because a large command could arrive after the moment in which an interrupt is safe.
    this.#installed = addScript(cdp, '', '');
    void this.update();
  }

  /** Updates take turns. Resolves with whether the session has the script. */
  async update(): Promise<boolean> {
    this.#installed = this.#installed.then(async (last) => {
      const key = this.readKey();
      if (!last?.identifier || last.cdp !== this.runtime.cdp || last.key === key) return last;
      const [added] = await Promise.all([addScript(last.cdp, key, this.readScript()), removeScript(last)]);
      return added;
    });
    return (await this.#installed)?.identifier !== undefined;
  }

  remove(): void {
    this.#installed = this.#installed.then((last) => last && removeScript(last));
  }
}

async function addScript(cdp: Cdp, key: string, source: string): Promise<Installed> {
  const added = await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source }).catch(ignoring(isTransient));
  return { cdp, key, identifier: added?.identifier };
}

async function removeScript({ cdp, identifier }: Installed): Promise<undefined> {
  // This fails only in a session that has ended, and taken its script with it.
  if (identifier)
    await cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(ignoring(isTransient));
  return undefined;
}
