import { partsOf } from '../../../shared/network/url.ts';
import { isBodiless, type Answer } from './answer.ts';
import { toUtf8 } from './bodies.ts';

/** Gives a response, and each of its clones, fields that `new Response` cannot set. */
export function disguise(response: Response, fieldsOf: () => object): Response {
  const { clone } = response;
  const fields: Record<string, unknown> = { ...fieldsOf(), clone: () => disguise(clone.call(response), fieldsOf) };
  for (const name of Object.keys(fields))
    Object.defineProperty(response, name, { value: fields[name], configurable: true, writable: true });
  return response;
}

/** React Native's Response lacks these, and an app on Expo's `fetch` may use them. */
function expoReaders(text: string, type?: string): object {
  const start = (controller: ReadableStreamDefaultController) => {
    if (text) controller.enqueue(toUtf8(text));
    controller.close();
  };
  return {
    body: new ReadableStream({ start }),
    bytes: () => Promise.resolve(toUtf8(text)),
    blob: () => Promise.resolve(new Blob([text], { type })),
  };
}

export function toResponse(answer: Answer, method: string, from: { url: string; redirected: boolean }): Response {
  const { status, statusText, headers, body } = answer;
  const isPage = typeof document !== 'undefined';
  const response = new Response(isPage && isBodiless(method, status) ? null : body, { status, statusText, headers });
  const lacksStream = !('body' in response) && typeof ReadableStream === 'function';
  return disguise(response, () => ({
    url: from.url.split('#')[0],
    redirected: from.redirected,
    ...(isPage && { type: partsOf(from.url).origin === location.origin ? 'basic' : 'cors' }),
    ...(lacksStream && expoReaders(body as string, headers['content-type'])),
  }));
}
