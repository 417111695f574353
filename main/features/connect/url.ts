import type { Size } from '../../../shared/geometry.ts';
import { quote } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import type { ToolContext } from './services.ts';
import { checkPageUrl, isEngine } from '../../devices/web/addresses.ts';
import { untilRendered, type StartedApp } from './app-lines.ts';

const MIN_SIDE = 200;
const MAX_SIDE = 4000;

function parseViewport(text: string): Size {
  const [, width = 0, height = 0] = (/^(\d+)\s*[x×,]\s*(\d+)$/i.exec(text.trim()) ?? []).map(Number);
  if (Math.min(width, height) >= MIN_SIDE && Math.max(width, height) <= MAX_SIDE) return { width, height };
  throw badArguments(
    `${quote(text)} is not a viewport.`,
    `Give WIDTHxHEIGHT, each from ${MIN_SIDE} to ${MAX_SIDE}, such as 1280x800.`,
  );
}

/** Attaches to the Dart VM service at an address, or else opens it as a web page. */
export async function connectUrl(
  address: string,
  viewport: string | undefined,
  context: ToolContext,
): Promise<StartedApp> {
  const { runtimes, web, apps, config, call } = context;
  const text = address.trim();
  // `localhost:8081` would parse as a scheme.
  const url = URL.parse(/^[\w.-]+:\d+(\/|$)/.test(text) ? `http://${text}` : text);
  if (!url) throw badArguments(`${quote(address)} is not a URL.`, 'Give one such as http://localhost:8081.');
  const size = viewport === undefined ? undefined : parseViewport(viewport);
  if (isEngine(url, config.home)) checkPageUrl(url, config.home);
  for (const connect of runtimes.urlConnectors) {
    const runtime = await connect(url, call);
    if (runtime) return untilRendered(apps.of(runtime), context);
  }
  const runtime = await web.open(url, size, call);
  if (runtime.state !== 'connected') throw runtime.notConnected();
  return untilRendered(apps.of(runtime), context);
}
