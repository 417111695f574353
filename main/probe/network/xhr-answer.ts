import type { Answer } from './answer.ts';
import { sizeOf, toBase64, toBlob, toBuffer } from './bodies.ts';

/** React Native's XMLHttpRequest, with the methods through which its native side feeds it. */
export interface NativeXhr extends XMLHttpRequest {
  _method?: string;
  _url?: unknown;
  _headers?: object;
  _requestId?: number | null;
  _sent?: boolean;
  _hasError?: boolean;
  _response?: unknown;
  _incrementalEvents?: boolean;
  __didCreateRequest?(id: number): void;
  __didUploadProgress(id: number, loaded: number, total: number): void;
  __didReceiveResponse(id: number, status: number, headers: object, url: string): void;
  __didReceiveData(id: number, data: unknown): void;
  __didReceiveIncrementalData(id: number, text: string, loaded: number, total: number): void;
  __didReceiveDataProgress(id: number, loaded: number, total: number): void;
  __didCompleteResponse(id: number, error: string, timedOut: boolean): void;
}

/** Plays the network's part for one XMLHttpRequest that a mock holds. */
export interface Responder {
  /** The request will not be given back. `bytes` is the size of its body, if it has one. */
  begin(bytes?: number): void;
  upload(loaded: number, total: number): void;
  answer(answer: Answer, url: string): void;
  fail(message: string, timedOut: boolean): void;
  /** The app has called `abort`. */
  abort(): void;
  /** Gives the request back as it was. */
  release(): void;
}

/** React Native makes no native call to abort a request with this id. */
const NO_NATIVE_REQUEST = 0;

export function nativeResponder(xhr: NativeXhr): Responder {
  const isIncremental = Boolean(xhr._incrementalEvents || xhr.onreadystatechange || xhr.onprogress);
  xhr._sent = true;
  xhr.__didCreateRequest?.(NO_NATIVE_REQUEST);
  function dataOf({ body, headers }: Answer): unknown {
    if (xhr.responseType === 'blob') return (toBlob(body, headers['content-type']) as { data?: unknown }).data;
    return xhr.responseType === 'arraybuffer' ? toBase64(new Uint8Array(toBuffer(body))) : body;
  }
  return {
    begin() {},
    upload: (loaded, total) => xhr.__didUploadProgress(NO_NATIVE_REQUEST, loaded, total),
    answer(answer, url) {
      const { status, headers, body } = answer;
      const [loaded, total] = [sizeOf(body), Number(headers['content-length'] ?? -1)];
      const streamsText = isIncremental && !/blob|arraybuffer/.test(xhr.responseType);
      xhr.__didReceiveResponse(NO_NATIVE_REQUEST, status, headers, url);
      if (loaded && streamsText) xhr.__didReceiveIncrementalData(NO_NATIVE_REQUEST, body as string, loaded, total);
      else if (loaded && isIncremental) xhr.__didReceiveDataProgress(NO_NATIVE_REQUEST, loaded, total);
      if (!streamsText) xhr.__didReceiveData(NO_NATIVE_REQUEST, dataOf(answer));
      xhr.__didCompleteResponse(NO_NATIVE_REQUEST, '', false);
    },
    fail: (message, timedOut) => xhr.__didCompleteResponse(NO_NATIVE_REQUEST, message, timedOut),
    abort() {},
    release: () => (xhr._sent = false),
  };
}
