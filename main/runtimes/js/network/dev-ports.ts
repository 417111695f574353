import type { JsRuntime } from '../js-runtime.ts';

/** The ports on which the app reaches its dev server, whose traffic is not the app's own. */
export function devPortsOf({ identity, facts }: JsRuntime): string[] {
  const urls = identity.kind === 'web' ? [] : [identity.origin, facts.bundleUrl];
  return [...new Set(urls.flatMap((url) => /:(\d+)(\/|$)/.exec(url ?? '')?.[1] ?? []))];
}
