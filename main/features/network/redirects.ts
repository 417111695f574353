import type { OutgoingRequest } from '../../../shared/probe/network.ts';
import { isCredentialHeader } from '../../vault/names.ts';
import { checkUrl } from './http-syntax.ts';

export const MAX_REDIRECTS = 10;

export interface Redirect {
  status: number;
  location: string;
}

export const leavesOrigin = (from: { url: string }, to: { url: string }): boolean =>
  new URL(from.url).origin !== new URL(to.url).origin;

/** The next request of a redirect, as a browser makes it. No credential header, nor one of `secretHeaders`, follows it to another origin. */
export function redirected(
  request: OutgoingRequest,
  { status, location }: Redirect,
  secretHeaders: (string | undefined)[],
): OutgoingRequest {
  const url = checkUrl(URL.canParse(location, request.url) ? new URL(location, request.url).href : location).href;
  const leaves = leavesOrigin(request, { url });
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status <= 302 && request.method === 'POST';
  const headers = Object.entries(request.headers).filter(
    ([name]) =>
      !(leaves && (secretHeaders.includes(name) || isCredentialHeader(name))) &&
      !(becomesGet && name.startsWith('content-')),
  );
  return {
    ...request,
    url,
    headers: Object.fromEntries(headers),
    ...(becomesGet && { method: 'GET', body: undefined, parts: undefined }),
  };
}
