import type { NativeModule } from '../modules/host.ts';
import type { Head } from '../net/network.ts';
import type { Run } from '../run/run.ts';
import type { BaseClasses } from './classes.ts';

interface Transfer {
  controller: AbortController;
  chunks: Buffer[];
  head?: Head;
  body?: Promise<Buffer>;
  isComplete?: boolean;
  onChunk?: (chunk: Buffer) => void;
}

interface RequestInit {
  method: string;
  headers: [string, string][];
  redirect?: string;
  credentials?: string;
}

/** ExpoFetchModule, which is behind the global `fetch` of an Expo app. */
export function fetchModule({ js, network }: Run, { SharedObject }: BaseClasses): NativeModule {
  const { promise, post } = js;
  const transfers = new WeakMap<object, Transfer>();
  const typed = (bytes?: Buffer) => new js.global.Uint8Array(bytes ?? []);

  // JS subclasses this and reads it through `super`, so its values must be getters on the prototype.
  class NativeResponse extends SharedObject {
    get _rawHeaders() {
      return js.copy(Object.entries(transfers.get(this)?.head?.headers ?? {}));
    }
    get status() {
      return transfers.get(this)?.head?.status;
    }
    get statusText() {
      return transfers.get(this)?.head?.statusText;
    }
    get url() {
      return transfers.get(this)?.head?.url;
    }
    get redirected() {
      return transfers.get(this)?.head?.redirected;
    }

    arrayBuffer() {
      return promise(async () => typed(await transfers.get(this)?.body).buffer);
    }

    text() {
      return promise(async () => String(await transfers.get(this)?.body));
    }

    cancelStreaming() {
      transfers.get(this)?.controller.abort('aborted');
    }

    /** Answers with the whole body if it has all arrived; otherwise with null, and the body comes as events. */
    startStreaming() {
      const transfer = transfers.get(this);
      if (!transfer || transfer.isComplete) return promise(async () => typed(await transfer?.body));
      transfer.onChunk = (chunk) => post(() => this.emit('didReceiveResponseData', typed(chunk)));
      transfer.chunks.forEach(transfer.onChunk);
      transfer.body?.then(
        () => post(() => this.emit('didComplete')),
        (error: Error) => post(() => this.emit('didFailWithError', error.message)),
      );
      return js.resolved(null);
    }
  }

  class NativeRequest extends SharedObject {
    readonly #transfer: Transfer = { controller: new AbortController(), chunks: [] };

    constructor(private readonly response: NativeResponse) {
      super();
      transfers.set(response, this.#transfer);
    }

    /** Resolves when the headers are in. */
    start(url: string, { method, headers, redirect = 'follow', credentials }: RequestInit, body: Uint8Array | null) {
      const transfer = this.#transfer;
      const request = {
        url,
        method,
        headers,
        body: body ? Buffer.from(body) : undefined,
        withCookies: credentials !== 'omit',
        followsRedirects: redirect === 'follow',
        signal: transfer.controller.signal,
      };
      const begin = (resolve: () => void, reject: (error: Error) => void) => {
        const onHead = (head: Head) => {
          transfer.head = head;
          if (redirect === 'error' && head.headers.location)
            reject(new Error("Redirect is not allowed when redirect mode is 'error'"));
          else resolve();
        };
        transfer.body = network.request(request, onHead, (chunk) => {
          transfer.chunks.push(chunk);
          transfer.onChunk?.(chunk);
        });
        // This event must come after those of the stream.
        const finalize = () => setImmediate(post, () => this.response.emit('readyForJSFinalization'));
        void transfer.body.then(() => (transfer.isComplete = true), reject).then(finalize);
      };
      return promise(() => new Promise<void>(begin));
    }

    cancel() {
      this.#transfer.controller.abort('aborted');
    }
  }

  return {
    NativeRequest,
    NativeResponse,
    unstable_createBlobData: (bytes: Uint8Array) => js.resolved(network.storeBlob(Buffer.from(bytes)).blobId),
  };
}
