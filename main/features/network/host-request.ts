import { isRedirect, isStreamType, MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import type { OutgoingRequest, RawBody } from '../../../shared/probe/network.ts';
import type { Call } from '../../base/call.ts';
import { messageOf } from '../../base/errors.ts';
import { RequestRecord, type Stores } from './record.ts';
import { MAX_REDIRECTS, redirected } from './redirects.ts';

/** How long an answer that never ends is listened to. */
export const STREAM_SAMPLE_MS = 1500;

async function readBody(response: Response, call: Call): Promise<RawBody> {
  const reader = response.body?.getReader() as ReadableStreamDefaultReader<Uint8Array> | undefined;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  async function readToEnd() {
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      chunks.push(next.value);
      if ((bytes += next.value.length) > MAX_BODY_BYTES) return false;
    }
    return true;
  }
  const isWhole = await (isStreamType(response.headers.get('content-type') ?? '')
    ? call.within(STREAM_SAMPLE_MS, readToEnd())
    : readToEnd());
  await reader?.cancel();
  const declared = Number(response.headers.get('content-length'));
  return {
    base64: Buffer.concat(chunks).toString('base64'),
    bytes: isWhole ? bytes : Math.max(bytes, declared),
    truncated: !isWhole,
  };
}

/** Sends a request from this machine, past the app and its mocks, and returns the id of its record. */
export async function sendFromHost(
  stores: Stores,
  first: OutgoingRequest,
  { sentBy, secretHeader }: { sentBy: string; secretHeader?: string },
  call: Call,
): Promise<string> {
  const startedAt = Date.now();
  const record = new RequestRecord(
    stores,
    {},
    {
      startedAt,
      sentBy,
      method: first.method,
      url: first.url,
      requestHeaders: first.headers,
      requestBody: first.body === undefined ? undefined : { text: first.body },
    },
  );
  const redirects: { status: number; url: string }[] = [];
  try {
    for (let request = first; ;) {
      const { url, method, headers, body } = request;
      const response = await fetch(url, { method, headers, body, redirect: 'manual', signal: call.signal });
      const { status } = response;
      const location = isRedirect(status) && response.headers.get('location');
      if (!location) {
        const cookies = response.headers.getSetCookie().join('\n');
        record.update({
          status,
          finalUrl: url,
          waitMs: Date.now() - startedAt,
          responseHeaders: { ...Object.fromEntries(response.headers), ...(cookies && { 'set-cookie': cookies }) },
        });
        record.update({
          responseBody: await readBody(response, call),
          state: 'done',
          durationMs: Date.now() - startedAt,
        });
        return record.id;
      }
      await response.body?.cancel();
      if (redirects.length === MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`);
      request = redirected(request, { status, location }, [secretHeader]);
      redirects.push({ status, url: request.url });
      record.update({ redirects });
    }
  } catch (error) {
    record.update({
      state: 'failed',
      error: messageOf((error as Error).cause ?? error) || messageOf(error),
      durationMs: Date.now() - startedAt,
    });
    return record.id;
  }
}
