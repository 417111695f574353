import { fromJson } from '../builtins.ts';
import { toBase64, toUtf8 } from './bodies.ts';
import type { Answer } from './rules.ts';

/** React Native's XMLHttpRequest, with the methods through which its native side feeds it. */
export interface NativeXhr extends XMLHttpRequest {
  _method?: string;
  _url?: unknown;
  _headers?: object;
  _requestId?: number | null;
  _sent?: boolean;
  _hasError?: boolean;
  _response?: unknown;
  __didCreateRequest?(id: number): void;
  __didReceiveResponse(id: number, status: number, headers: object, url: string): void;
  __didReceiveData(id: number, data: unknown): void;
  __didCompleteResponse(id: number, error: string, timedOut: boolean): void;
}

/** Plays the network's part for one XMLHttpRequest that a mock holds. */
export interface Responder {
  answer(answer: Answer, url: string): void;
  fail(message: string, timedOut: boolean): void;
  /** The app has called `abort`. */
  abort(): void;
  /** Gives the request back as it was. */
  release(): void;
}

/** React Native makes no native call to abort a request with this id. */
const NO_NATIVE_REQUEST = 0;

const toBlob = ({ body, headers }: Answer) =>
  typeof body === 'string' ? new Blob([body], { type: headers['content-type'] }) : body;
const toBuffer = ({ body }: Answer) => (typeof body === 'string' ? toUtf8(body).buffer : (body as ArrayBuffer));

function nativeResponder(xhr: NativeXhr): Responder {
  xhr._sent = true;
  xhr.__didCreateRequest?.(NO_NATIVE_REQUEST);
  function dataOf(answer: Answer): unknown {
    if (xhr.responseType === 'blob') return (toBlob(answer) as { data?: unknown }).data;
    return xhr.responseType === 'arraybuffer' ? toBase64(new Uint8Array(toBuffer(answer))) : answer.body;
  }
  return {
    answer(answer, url) {
      xhr.__didReceiveResponse(NO_NATIVE_REQUEST, answer.status, answer.headers, url);
      xhr.__didReceiveData(NO_NATIVE_REQUEST, dataOf(answer));
      xhr.__didCompleteResponse(NO_NATIVE_REQUEST, '', false);
    },
    fail: (message, timedOut) => xhr.__didCompleteResponse(NO_NATIVE_REQUEST, message, timedOut),
    abort() {},
    release: () => (xhr._sent = false),
  };
}

/** A browser's request cannot be fed, so own properties hide its real ones until it is opened again. */
function browserResponder(xhr: XMLHttpRequest): Responder {
  const shadowed = new Set<string>();
  const show = (values: Record<string, unknown>) =>
    Object.keys(values).forEach((name) => {
      shadowed.add(name);
      Object.defineProperty(xhr, name, { value: values[name], configurable: true });
    });
  const reach = (readyState: number, ...events: string[]) => {
    show({ readyState });
    xhr.dispatchEvent(new Event('readystatechange'));
    events.forEach((type) => xhr.dispatchEvent(new ProgressEvent(type)));
  };
  function responseOf(answer: Answer): unknown {
    if (xhr.responseType === 'blob') return toBlob(answer);
    if (xhr.responseType === 'arraybuffer') return toBuffer(answer);
    try {
      return xhr.responseType === 'json' ? fromJson(answer.body as string) : answer.body;
    } catch {
      return null;
    }
  }
  return {
    answer(answer, responseURL) {
      const { status, headers, body } = answer;
      xhr.dispatchEvent(new ProgressEvent('loadstart'));
      show({
        status,
        responseURL,
        getResponseHeader: (name: string) => headers[name.toLowerCase()] ?? null,
        getAllResponseHeaders: () =>
          Object.keys(headers)
            .map((name) => `${name}: ${headers[name]}\r\n`)
            .join(''),
      });
      reach(2);
      show({ response: responseOf(answer), responseText: body });
      reach(3, 'progress');
      reach(4, 'load', 'loadend');
    },
    fail: (_message, timedOut) => reach(4, timedOut ? 'timeout' : 'error', 'loadend'),
    abort() {
      reach(4, 'abort', 'loadend');
      // Unless a listener has opened it again.
      if (xhr.readyState === 4) show({ readyState: 0 });
    },
    release: () => shadowed.forEach((name) => delete (xhr as unknown as Record<string, unknown>)[name]),
  };
}

export const responderFor = (xhr: NativeXhr): Responder =>
  xhr.__didCreateRequest ? nativeResponder(xhr) : browserResponder(xhr);
