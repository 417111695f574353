import { randomUUID } from 'node:crypto';
import type { ModuleHost, NativeModules } from './host.ts';

interface BlobSlice {
  blobId: string;
  offset: number;
  size: number;
  type?: string;
}

interface RequestData {
  string?: string;
  base64?: string;
  blob?: BlobSlice;
  formData?: { fieldName: string; string?: string }[];
}

type BlobPart = { type: 'blob'; data: BlobSlice } | { type: 'string'; data: string };

/** Networking, Blob and FileReader, on Node's real sockets. */
export function networkModules({ app, js, signal: runSignal }: ModuleHost): NativeModules {
  const blobs = new Map<string, Buffer<ArrayBuffer>>();
  const requests = new Map<number, AbortController>();
  const bytesOf = ({ blobId, offset, size }: BlobSlice) =>
    blobs.get(blobId)?.subarray(offset, offset + size) ?? Buffer.alloc(0);
  runSignal.addEventListener('abort', () => requests.forEach((request) => request.abort('aborted')));

  function requestBody({ string, base64, blob, formData }: RequestData) {
    if (blob) return bytesOf(blob);
    if (base64) return Buffer.from(base64, 'base64');
    if (!formData) return string;
    const form = new FormData();
    for (const part of formData) form.append(part.fieldName, part.string ?? '');
    return form;
  }

  function responseBody(bytes: Buffer<ArrayBuffer>, responseType: string): string | BlobSlice {
    if (responseType !== 'blob') return bytes.toString(responseType === 'base64' ? 'base64' : 'utf8');
    const blobId = randomUUID();
    blobs.set(blobId, bytes);
    return { blobId, offset: 0, size: bytes.length };
  }

  async function sendRequest(
    method: string,
    url: string,
    id: number,
    headerPairs: [string, string][],
    data: RequestData,
    responseType: string,
    _incremental: boolean,
    timeoutMs: number,
  ) {
    const controller = new AbortController();
    const timer = timeoutMs > 0 ? setTimeout(() => controller.abort('timeout'), timeoutMs) : undefined;
    const requestId = randomUUID();
    const trace = (event: string, params: object, bytes?: Buffer) =>
      app.emit('network', `Network.${event}`, { requestId, timestamp: Date.now() / 1000, ...params }, bytes);
    const headers = Object.fromEntries(headerPairs);
    requests.set(id, controller);
    trace('requestWillBeSent', {
      request: { url, method, headers, postData: data.string },
      wallTime: Date.now() / 1000,
      initiator: { type: 'script' },
    });
    try {
      const response = await fetch(url, {
        method,
        headers,
        body: /^(GET|HEAD)$/.test(method) ? undefined : requestBody(data),
        signal: controller.signal,
      });
      const received = Object.fromEntries(response.headers);
      const { status, statusText } = response;
      trace('responseReceived', {
        type: 'XHR',
        response: {
          url,
          status,
          statusText,
          headers: received,
          mimeType: received['content-type']?.split(';')[0] ?? '',
        },
      });
      js.emit('didReceiveNetworkResponse', [id, status, received, response.url]);
      const bytes = Buffer.from(await response.arrayBuffer());
      trace('loadingFinished', { encodedDataLength: bytes.length }, bytes);
      js.emit('didReceiveNetworkData', [id, responseBody(bytes, responseType)]);
      js.emit('didCompleteNetworkResponse', [id, null]);
    } catch (error) {
      const reason = controller.signal.reason as string | undefined;
      const errorText = reason ?? (((error as Error).cause ?? error) as Error).message;
      trace('loadingFailed', { type: 'XHR', errorText, canceled: reason === 'aborted' });
      if (reason !== 'aborted') js.emit('didCompleteNetworkResponse', [id, errorText, reason === 'timeout']);
    } finally {
      clearTimeout(timer);
      requests.delete(id);
    }
  }

  return {
    Networking: {
      sendRequest: (...args: Parameters<typeof sendRequest>) => void sendRequest(...args),
      abortRequest: (id: number) => requests.get(id)?.abort('aborted'),
      clearCookies: (callback: (cleared: boolean) => void) => js.post(() => callback(false)),
    },
    BlobModule: {
      getConstants: () => ({ BLOB_URI_SCHEME: 'content', BLOB_URI_HOST: null }),
      addNetworkingHandler() {},
      createFromParts: (parts: BlobPart[], id: string) =>
        void blobs.set(
          id,
          Buffer.concat(parts.map((part) => (part.type === 'blob' ? bytesOf(part.data) : Buffer.from(part.data)))),
        ),
      release: (id: string) => void blobs.delete(id),
    },
    FileReaderModule: {
      readAsText: (blob: BlobSlice) => js.resolved(bytesOf(blob).toString()),
      readAsDataURL: (blob: BlobSlice) =>
        js.resolved(`data:${blob.type || 'application/octet-stream'};base64,${bytesOf(blob).toString('base64')}`),
    },
  };
}
