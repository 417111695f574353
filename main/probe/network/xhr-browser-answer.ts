import { fromJson } from '../builtins.ts';
import type { Answer } from './answer.ts';
import { sizeOf, toBlob, toBuffer } from './bodies.ts';
import type { Responder } from './xhr-answer.ts';

const progress = (type: string, loaded = 0, total = 0) =>
  new ProgressEvent(type, { loaded, total, lengthComputable: total > 0 });

/** A page is parsed only for an app that asks for a document, and XML for any that does not ask for something else. */
function toDocument(text: string, type: string, responseType: string): Document | null {
  const isHtml = /^text\/html/i.test(type) && responseType === 'document';
  if (!text || !(isHtml || /^[^;]*[/+]xml/i.test(type))) return null;
  const parsed = new DOMParser().parseFromString(text, isHtml ? 'text/html' : 'text/xml');
  return parsed.querySelector('parsererror') ? null : parsed;
}

/** The fields that show a body, for one `responseType`. */
function bodyFields({ body, headers: { 'content-type': type = '' } }: Answer, responseType: string): object {
  if (responseType === 'blob') return { response: toBlob(body, type.split(';')[0]) };
  if (responseType === 'arraybuffer') return { response: toBuffer(body) };
  const text = (body as string).replace(/^\ufeff/, '');
  if (responseType === 'text') return { response: text, responseText: text };
  if (responseType !== 'json') {
    const responseXML = toDocument(text, type, responseType);
    return responseType ? { response: responseXML, responseXML } : { response: text, responseText: text, responseXML };
  }
  try {
    return { response: fromJson(text) };
  } catch {
    return { response: null };
  }
}

/** A browser's request cannot be fed, so own properties hide its real ones until it is opened again. */
export function browserResponder(xhr: XMLHttpRequest, isAsync: boolean): Responder {
  const shadowed = new Set<string>();
  let isUploading = false;
  /** A listener has aborted the request or opened it again, and must hear no more of this one. */
  let isOver = false;
  const show = (values: object) =>
    Object.keys(values).forEach((name) => {
      shadowed.add(name);
      Object.defineProperty(xhr, name, { value: (values as Record<string, unknown>)[name], configurable: true });
    });
  const hide = () => shadowed.forEach((name) => delete (xhr as unknown as Record<string, unknown>)[name]);
  const reach = (readyState: number) => {
    show({ readyState });
    xhr.dispatchEvent(new Event('readystatechange'));
  };
  function endWith(type: string): void {
    isOver = true;
    hide();
    reach(4);
    const targets = isUploading ? [xhr.upload, xhr] : [xhr];
    isUploading = false;
    for (const target of targets) for (const name of [type, 'loadend']) target.dispatchEvent(progress(name));
  }
  return {
    begin(bytes) {
      if (!isAsync) return;
      xhr.dispatchEvent(progress('loadstart'));
      isUploading = bytes !== undefined && !isOver;
      if (isUploading) xhr.upload.dispatchEvent(progress('loadstart', 0, bytes));
    },
    upload(loaded, total) {
      const types = !isUploading ? [] : loaded < total ? ['progress'] : ['progress', 'load', 'loadend'];
      isUploading &&= loaded < total;
      for (const type of types) xhr.upload.dispatchEvent(progress(type, loaded, total));
    },
    answer(answer, url) {
      const { status, statusText, headers, body } = answer;
      const loaded = sizeOf(body);
      const tell = (type: string) => xhr.dispatchEvent(progress(type, loaded, Number(headers['content-length'] ?? 0)));
      const lines = Object.keys(headers).map((name) => `${name}: ${headers[name]}\r\n`);
      const steps = [
        () =>
          show({
            status,
            statusText,
            responseURL: url.split('#')[0],
            getResponseHeader: (name: string) => headers[name.toLowerCase()] ?? null,
            getAllResponseHeaders: () => lines.sort().join(''),
          }),
        () => isAsync && reach(2),
        () => show(bodyFields(answer, xhr.responseType)),
        () => isAsync && loaded && reach(3),
        () => isAsync && loaded && tell('progress'),
        () => [reach(4), tell('load'), tell('loadend')],
      ];
      for (const step of steps) if (!isOver) step();
    },
    fail(message, timedOut) {
      if (isAsync) return endWith(timedOut ? 'timeout' : 'error');
      show({ readyState: 4 });
      throw new DOMException(message, 'NetworkError');
    },
    abort() {
      if (xhr.readyState !== 0 && xhr.readyState !== 4) endWith('abort');
      // Unless a listener has opened it again.
      if (xhr.readyState !== 4) return;
      hide();
      show({ readyState: 0 });
    },
    release() {
      isOver = true;
      hide();
    },
  };
}
