import type { Body, FormPart, RequestEvent, SocketFrame } from '../../shared/timeline/request.ts';
import { findInHeader } from './find/headers.ts';
import type { Sighting, Vault } from './vault.ts';

/** The origin that a credential is bound to. A WebSocket shares its server's. */
export const bindingOrigin = (url: string): string | undefined => {
  const origin = URL.canParse(url) ? new URL(url).origin.replace(/^ws/, 'http') : undefined;
  return origin === 'null' ? undefined : origin;
};

/** A cut may have split a credential, which no search would then find, so the word at the cut goes too. */
function withoutLastWord(text: string): string {
  let end = text.length;
  while (end > Math.max(0, text.length - 4096) && !/[\s"'&,;<>]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function admitText(vault: Vault, text: string, sighting: Sighting, isCut?: boolean): string {
  const masked = vault.admit(text, sighting);
  return isCut && vault.enabled ? withoutLastWord(masked) : masked;
}

function admitPart(vault: Vault, part: FormPart, sighting: Sighting): FormPart {
  const { name, value } = part;
  if (value === undefined) return part;
  return { ...part, value: vault.admitField(name, value, sighting) };
}

function admitBody(vault: Vault, body: Body, sighting: Sighting, isOpen = false): Body {
  const { text, parts, truncated } = body;
  return {
    ...body,
    ...(text && { text: admitText(vault, text, sighting, truncated || isOpen) }),
    ...(parts && { parts: parts.map((part) => admitPart(vault, part, sighting)) }),
  };
}

function admitHeaders(vault: Vault, headers: Record<string, string>, sighting: Sighting): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name,
      vault.admit(value, { ...sighting, place: `header ${name.toLowerCase()}` }, findInHeader(name, value)),
    ]),
  );
}

/**
 * Any part of a request to `url`, with its credentials learned, bound to the origin that they were seen on, and masked.
 * Call it before the part goes on the timeline.
 */
export function admitRequest<Part extends Partial<RequestEvent>>(
  vault: Vault,
  url: string,
  part: Part,
  finalUrl = url,
): Part {
  const sent: Sighting = { setting: 'request', origin: bindingOrigin(url) };
  const received: Sighting = { setting: 'response', origin: bindingOrigin(finalUrl) };
  const { requestHeaders, requestBody, responseHeaders, responseBody, redirects } = part;
  const admitHop = (hop: string) => vault.admit(hop, { setting: 'response', place: 'URL *' });
  return {
    ...part,
    ...(requestHeaders && { requestHeaders: admitHeaders(vault, requestHeaders, sent) }),
    ...(part.url && { url: vault.admit(part.url, { ...sent, place: 'URL *' }) }),
    ...(requestBody && { requestBody: admitBody(vault, requestBody, { ...sent, place: 'request body *' }) }),
    ...(responseHeaders && { responseHeaders: admitHeaders(vault, responseHeaders, received) }),
    ...(responseBody && {
      responseBody: admitBody(
        vault,
        responseBody,
        { ...received, place: 'response body *' },
        part.state === 'streaming',
      ),
    }),
    ...(part.finalUrl && { finalUrl: admitHop(part.finalUrl) }),
    ...(redirects && { redirects: redirects.map((hop) => ({ ...hop, url: admitHop(hop.url) })) }),
  };
}

export function admitFrame(vault: Vault, url: string, frame: SocketFrame, isCut: boolean): SocketFrame {
  const sighting: Sighting = {
    setting: frame.sent ? 'request' : 'response',
    origin: bindingOrigin(url),
    place: 'WebSocket frame *',
  };
  return frame.text ? { ...frame, text: admitText(vault, frame.text, sighting, isCut) } : frame;
}
