import { randomUUID } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import type { BlobSlice, Head } from '../net/network.ts';
import type { Run } from '../run/run.ts';
import { noop, type NativeModules } from './host.ts';

type HeaderPairs = [string, string][];

interface RequestData {
  string?: string;
  base64?: string;
  uri?: string;
  blob?: BlobSlice;
  formData?: (RequestData & { headers: HeaderPairs })[];
}

type BlobPart = { type: 'blob'; data: BlobSlice } | { type: 'string'; data: string };

/** Networking, Blob and FileReader: what XMLHttpRequest and React Native's fetch stand on. */
export function networkModules({ js, network }: Run): NativeModules {
  const requests = new Map<number, AbortController>();

  async function bytesOf({ string, base64, uri, blob }: RequestData): Promise<Buffer | undefined> {
    if (blob) return network.bytesOf(blob);
    if (uri) return network.read(uri);
    if (base64) return Buffer.from(base64, 'base64');
    return string === undefined ? undefined : Buffer.from(string);
  }

  async function encode(data: RequestData, headers: HeaderPairs): Promise<{ headers: HeaderPairs; body?: Buffer }> {
    if (!data.formData) return { headers, body: await bytesOf(data) };
    const boundary = randomUUID();
    const pieces: Buffer[] = [];
    for (const part of data.formData) {
      const head = Array.from(part.headers, ([name, value]) => `${name}: ${value}\r\n`).join('');
      pieces.push(
        Buffer.from(`--${boundary}\r\n${head}\r\n`),
        (await bytesOf(part)) ?? Buffer.alloc(0),
        Buffer.from('\r\n'),
      );
    }
    return {
      headers: [
        ...headers.filter(([name]) => name.toLowerCase() !== 'content-type'),
        ['content-type', `multipart/form-data; boundary=${boundary}`],
      ],
      body: Buffer.concat([...pieces, Buffer.from(`--${boundary}--\r\n`)]),
    };
  }

  async function sendRequest(
    method: string,
    url: string,
    id: number,
    headerPairs: HeaderPairs,
    data: RequestData,
    responseType: string,
    incremental: boolean,
    timeoutMs: number,
    withCookies: boolean,
  ) {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = timeoutMs > 0 ? setTimeout(() => controller.abort('timeout'), timeoutMs) : undefined;
    const streamsText = incremental && responseType === 'text';
    const decoder = new StringDecoder();
    let [loaded, total] = [0, -1];
    requests.set(id, controller);
    try {
      const { headers, body } = await encode(/^(GET|HEAD)$/i.test(method) ? {} : data, headerPairs);
      const onHead = (head: Head) => {
        total = Number(head.headers['content-length'] ?? -1);
        if (body) js.emit('didSendNetworkData', [id, body.length, body.length]);
        js.emit('didReceiveNetworkResponse', [id, head.status, head.headers, head.url]);
      };
      const request = { method, url, headers, body, withCookies, signal, isTraced: true };
      const bytes = await network.request(request, onHead, (chunk) => {
        loaded += chunk.length;
        if (streamsText) js.emit('didReceiveNetworkIncrementalData', [id, decoder.write(chunk), loaded, total]);
        else if (incremental) js.emit('didReceiveNetworkDataProgress', [id, loaded, total]);
      });
      if (!streamsText)
        js.emit('didReceiveNetworkData', [
          id,
          responseType === 'blob'
            ? network.storeBlob(bytes)
            : bytes.toString(responseType === 'base64' ? 'base64' : 'utf8'),
        ]);
      js.emit('didCompleteNetworkResponse', [id, null]);
    } catch (error) {
      if (signal.reason !== 'aborted')
        js.emit('didCompleteNetworkResponse', [id, (error as Error).message, signal.reason === 'timeout']);
    } finally {
      clearTimeout(timer);
      requests.delete(id);
    }
  }

  return {
    Networking: {
      sendRequest: (...args: Parameters<typeof sendRequest>) => void sendRequest(...args),
      abortRequest: (id: number) => requests.get(id)?.abort('aborted'),
      clearCookies: (callback: (cleared: boolean) => void) => js.post(() => callback(network.cookies.clear())),
    },
    FileReaderModule: {
      readAsText: (blob: BlobSlice) => js.resolved(network.bytesOf(blob).toString()),
      readAsDataURL: (blob: BlobSlice) =>
        js.resolved(
          `data:${blob.type || 'application/octet-stream'};base64,${network.bytesOf(blob).toString('base64')}`,
        ),
    },
  };
}

/** The part of BlobModule that keeps bytes; the WebSocket module adds the rest. */
export const blobStore = ({ network }: Run) => ({
  getConstants: () => ({ BLOB_URI_SCHEME: 'blob', BLOB_URI_HOST: null }),
  addNetworkingHandler: noop,
  createFromParts: (parts: BlobPart[], id: string) =>
    void network.blobs.set(
      id,
      Buffer.concat(parts.map((part) => (part.type === 'blob' ? network.bytesOf(part.data) : Buffer.from(part.data)))),
    ),
  release: (id: string) => void network.blobs.delete(id),
});
