import { markerOf } from '../../../shared/network/secret.ts';
import type { OutgoingRequest } from '../../../shared/probe/network.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import type { Call } from '../../base/call.ts';
import { isTransient, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Sending } from '../../runtimes/network.ts';
import { isCredentialHeader } from '../../vault/names.ts';
import { bindingOrigin } from '../../vault/traffic.ts';
import type { App } from '../../apps/app.ts';
import { STREAM_SAMPLE_MS } from './host-request.ts';
import type { Stores } from './record.ts';

type Headers = Record<string, string>;

/** What the network stack writes by itself. */
const STACK_HEADERS = /^(host|content-length|connection|accept-encoding|transfer-encoding)$/;

const pick = (headers: Headers, keep: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => keep(name)));

export function needSending(app: App): Sending {
  const { sending } = app.need('network');
  if (sending) return sending;
  throw new ToolError(
    'unsupported',
    `This needs a JavaScript app, and ${app.label} is ${app.runtime?.identity.kind}.`,
    {
      hint: 'Name another app with `device`.',
    },
  );
}

/** The credential headers of the app's newest request to `origin` that had any. Cookies are the native stack's to add. */
function lastSent({ timeline, originals, vault }: Stores, app: App, origin: string): Headers | undefined {
  const isCredential = (name: string) => name !== 'cookie' && isCredentialHeader(name);
  const last = timeline
    .list('request', { app: app.id })
    .findLast(
      ({ url, epoch, sentBy, requestHeaders }) =>
        !sentBy &&
        epoch === app.runtime?.epoch &&
        bindingOrigin(url) === origin &&
        Object.keys(requestHeaders).some(isCredential),
    );
  const original =
    last && vault.maySend(JSON.stringify(pick(last.requestHeaders, isCredential)), origin)
      ? originals.get(last.id)
      : undefined;
  return original && pick(original.requestHeaders, isCredential);
}

/**
 * The headers that sign a request to `origin` in: those that the app sends there, or else a token that is bound to it.
 * The app's stored token comes first among those, but being stored binds it to nothing.
 */
export async function credentialsFor(stores: Stores, app: App, origin: string, call: Call): Promise<Headers> {
  const { vault } = stores;
  const sent = lastSent(stores, app, origin);
  if (sent) return sent;
  const stored = await needSending(app).findStoredToken(call).catch(ignoring(isTransient));
  const own = stored && vault.capture(stored.replace(/^Bearer /, ''), undefined, 'token');
  const token =
    own && vault.maySend(markerOf(own), origin)
      ? own
      : vault
          .list()
          .find(
            ({ handle, origins, source }) =>
              origins.includes(origin) &&
              (source === 'captured' || /^((access|auth|session)-)?(token|jwt)-\d+$/.test(handle)),
          )?.handle;
  return token ? { authorization: `Bearer ${vault.valueToSend(token, origin)}` } : {};
}

/** A captured request as it was sent, for `url`. Credential headers stay behind when that is an origin they were not seen on. */
export function toReplay(
  { originals, vault }: Stores,
  entry: Entry<'request'>,
  { url, hasNewBody }: { url?: URL; hasNewBody: boolean },
): OutgoingRequest & { withheld: string[] } {
  const original = originals.get(entry.id);
  const refuse = (why: string, hint: string) =>
    new ToolError('cannot_replay', `${entry.id} cannot be replayed: ${why}.`, { hint });
  if (entry.method === 'WS') throw refuse('it is a WebSocket', 'Drive the app to make it send again.');
  if (!original) throw refuse('its unmasked copy is not kept', 'Send it anew with app_request or http_request.');
  const origin = url && url.origin !== bindingOrigin(original.url) ? url.origin : undefined;
  const body = hasNewBody ? undefined : original.requestBody;
  if (
    body &&
    (body.truncated || (body.parts ? body.parts.some(({ value }) => value === undefined) : body.text === undefined))
  )
    throw refuse(
      'its body holds a file or bytes that were not kept whole',
      'Give a `body`, or drive the app to send it again.',
    );
  if (origin && body && !vault.maySend(JSON.stringify(entry.requestBody), origin))
    throw refuse(`its body holds a secret that does not go to ${origin}`, 'Give a `body` without it.');
  const withheld = Object.keys(original.requestHeaders).filter(
    (name) =>
      origin && (isCredentialHeader(name) || !vault.maySend(vault.redact(entry.requestHeaders[name] ?? ''), origin)),
  );
  const headers = pick(
    original.requestHeaders,
    (name) =>
      !withheld.includes(name) &&
      !STACK_HEADERS.test(name) &&
      !(original.requestBody?.parts && name === 'content-type'),
  );
  return {
    method: entry.method,
    url: url?.href ?? original.url,
    headers,
    body: body?.text,
    parts: body?.parts,
    withheld,
  };
}

/** Sends a request through the app's own stack, and returns the id of its record once that has ended or is streaming. */
export async function sendFromApp(
  { timeline }: Stores,
  app: App,
  request: OutgoingRequest,
  sentBy: string,
  call: Call,
): Promise<string> {
  const after = timeline.seq;
  await needSending(app).send(request, sentBy, call);
  const until = (isReady: (entry: Entry<'request'>) => boolean, timeoutMs: number) =>
    call.until(
      timeline,
      'entry',
      () => {
        // A mock's redirect makes a further request, and the last has the answer.
        const last = timeline.list('request', { after }).findLast((entry) => entry.sentBy === sentBy);
        return last && isReady(last) ? last : undefined;
      },
      timeoutMs,
    );
  await until(({ state }) => state !== 'pending', Math.max(0, call.remainingMs - 2 * STREAM_SAMPLE_MS));
  await until(({ state }) => state !== 'streaming', STREAM_SAMPLE_MS);
  const entry = await until(() => true, 0);
  if (entry) return entry.id;
  throw new ToolError('not_sent', "The app's fetch made no request that Appglass could see.", {
    hint: 'Check get_logs, or try http_request.',
  });
}
