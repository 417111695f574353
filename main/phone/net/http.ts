import http, { type IncomingMessage, type RequestOptions } from 'node:http';

/** One HTTP exchange with no header added and no redirect followed. Resolves when the response's headers are in. */
export async function send(url: URL, options: RequestOptions, body?: Uint8Array): Promise<IncomingMessage> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : http;
  // A kept socket that the server has just closed would fail a request that a device retries.
  return new Promise((resolve, reject) =>
    request(url, { agent: false, ...options }, resolve)
      .on('error', reject)
      .end(body),
  );
}
