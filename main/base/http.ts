import http from 'node:http';
import { text } from 'node:stream/consumers';

export interface LocalResponse {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
}

/** Nothing listens there, it hung up, it does not speak HTTP, or the caller stopped waiting. */
export const isUnanswered = (error: unknown): boolean =>
  /^(ECONNREFUSED|ECONNRESET|EPIPE|EADDRNOTAVAIL|ENETUNREACH|EAFNOSUPPORT|ABORT_ERR|HPE_\w+)$/.test(
    String((error as { code?: unknown } | undefined)?.code),
  );

/** One request to a server on this machine. Unlike `fetch`, it adds nothing to start-up time or memory, and has no time limit of its own. */
export function requestLocal(
  url: string | URL,
  { body, ...options }: http.RequestOptions & { body?: string } = {},
): Promise<LocalResponse> {
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method: body === undefined ? 'GET' : 'POST', ...options }, (response) => {
      text(response).then(
        (content) => resolve({ status: response.statusCode ?? 0, headers: response.headers, body: content }),
        reject,
      );
    });
    request.on('error', reject).end(body);
  });
}
