import { ToolError } from '../../base/errors.ts';
import { readEngineFile } from '../../base/home.ts';

/** `URL` has already turned every spelling of an IP address into one. */
export const isLoopback = ({ hostname }: URL): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);

export function enginePort(home: string): string | undefined {
  const engine = readEngineFile(home);
  return engine && new URL(engine.url).port;
}

export const isEngine = (url: URL, home: string): boolean => isLoopback(url) && url.port === enginePort(home);

/** An agent that drove the dashboard could resume itself and reveal secrets, and one that opened files could read them. */
export function checkPageUrl(url: URL, home: string): void {
  if (url.protocol !== 'http:' && url.protocol !== 'https:')
    throw new ToolError('bad_arguments', `Only http and https pages can be opened, not ${url.protocol}`, {
      hint: 'Serve the page with its dev server. For a link into a native app, use manage_device {action: "open_url"} on its device.',
    });
  if (isEngine(url, home))
    throw new ToolError('own_origin', `${url.origin} is Appglass itself, which only the developer may operate.`, {
      hint: "Give the address of your app's dev server.",
    });
}
