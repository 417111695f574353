import type { CDPSession } from 'playwright-core';
import { isPageGone } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { cut, quote } from '../../base/text.ts';
import { enginePort, isEngine } from '../../devices/web/addresses.ts';
import type { WebDevice } from '../../devices/web/web-device.ts';
import type { Runtime } from '../runtime.ts';

const MAX_DIALOG_CHARS = 500;

/** Keeps links, redirects and frames away from the engine. Only requests to its port are held up. */
export async function guardEngine(session: CDPSession, home: string): Promise<void> {
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const answer = isEngine(new URL(request.url), home)
      ? session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' })
      : session.send('Fetch.continueRequest', { requestId });
    void answer.catch(ignoring(isPageGone));
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: `*:${enginePort(home)}/*` }] });
}

/** Logs what the browser does around the page: its dialogs, and its own messages, such as a CORS refusal. */
export async function logBrowser(device: WebDevice, session: CDPSession, runtime: Runtime): Promise<void> {
  // An open dialog stops the page's thread, and every tool with it.
  device.page.on('dialog', (dialog) => {
    const asks = dialog.type() === 'confirm' || dialog.type() === 'prompt';
    const accepts = !asks || device.acceptsDialogs;
    const outcome = accepts
      ? 'accepted'
      : 'cancelled; manage_device {action: "grant", value: "dialogs"} accepts the next';
    runtime.log({
      level: accepts ? 'info' : 'warn',
      message: `${dialog.type()} ${quote(cut(dialog.message(), MAX_DIALOG_CHARS))} was ${outcome}`,
    });
    void (accepts ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(ignoring(isPageGone));
  });
  session.on('Log.entryAdded', ({ entry: { level, text, url = '', source } }) => {
    if ((level !== 'error' && level !== 'warning') || url.endsWith('/favicon.ico')) return;
    runtime.log({
      level: level === 'error' ? 'error' : 'warn',
      message: source === 'network' ? `${text} ${url}` : text,
    });
  });
  await session.send('Log.enable');
}
