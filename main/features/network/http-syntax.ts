import { validateHeaderName, validateHeaderValue } from 'node:http';
import { hasCode, ToolError } from '../../base/errors.ts';
import { cut, quote } from '../../base/text.ts';

/** Whether one of Node's checks passes. Each throws an error with its own `code`. */
function passes(check: () => void, code: string): boolean {
  try {
    check();
    return true;
  } catch (error) {
    if (hasCode(error, code)) return false;
    throw error;
  }
}

const isHttpToken = (text: string) => passes(() => validateHeaderName(text), 'ERR_INVALID_HTTP_TOKEN');
const isHeaderValue = (text: string) => passes(() => validateHeaderValue('header', text), 'ERR_INVALID_CHAR');

export function checkToken(what: string, text: string): void {
  if (!isHttpToken(text))
    throw new ToolError('bad_header', `${quote(cut(text, 80))} is not a valid ${what}.`, {
      hint: 'Use letters, digits and hyphens, with no spaces, colons or line breaks.',
    });
}

/** Valid headers, with names in lower case. */
export function checkHeaders(headers: Record<string, unknown> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, given]) => {
      checkToken('header name', name);
      const value = typeof given === 'number' || typeof given === 'boolean' ? String(given) : given;
      if (typeof value === 'string' && isHeaderValue(value)) return [name.toLowerCase(), value.trim()];
      throw new ToolError('bad_header', `The value of header ${name} is not one line of Latin-1 text.`, {
        hint: 'Remove line breaks, and percent-encode other characters.',
      });
    }),
  );
}

export function checkUrl(text: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new ToolError('bad_url', `${quote(cut(text, 200))} is not an http or https URL.`, {
    hint: 'Give a whole URL, such as https://api.example.com/orders.',
  });
}
