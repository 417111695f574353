import type { FormPart, RequestEvent } from '../timeline/request.ts';

/** One word for a POSIX shell, in which nothing is expanded. */
const word = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** curl refuses a URL with spaces or control characters, which an app's network stack escapes as it sends it. */
const escaped = (url: string) =>
  url
    .trim()
    .replace(/[\t\n\r]/g, '')
    .replace(/[^!-~]+/g, (run) => encodeURIComponent(run.replace(/\p{Surrogate}/gu, '\ufffd')));

/** A file's bytes were not kept and its name is the app's choice, so the command must not read a local file of that name. */
const formOption = ({ name, value, fileName }: FormPart) =>
  `--form-string ${word(`${name.replaceAll('=', '%3D')}=${value ?? `(file ${fileName ?? ''} not kept)`}`)}`;

/** A request as a curl command. Credentials appear as their handles. */
export function toCurl({ method, url, requestHeaders, requestBody: body }: RequestEvent): string {
  const headers = Object.entries(requestHeaders).filter(
    ([name]) =>
      !/^(@.*|host|content-length|accept-encoding|connection)$/i.test(name) &&
      !(body?.parts && /^content-type$/i.test(name)),
  );
  const isMissing = body && !body.parts && (body.text === undefined || body.truncated);
  return (
    [
      `curl --globoff --compressed ${method === 'HEAD' ? '--head' : `-X ${word(method)}`} --url ${word(escaped(url))}`,
      ...headers.map(([name, value]) => `-H ${word(value ? `${name}: ${value}` : `${name};`)}`),
      ...(body?.parts?.map(formOption) ?? (body?.text && !isMissing ? [`--data-raw ${word(body.text)}`] : [])),
    ].join(' \\\n  ') + (isMissing ? '\n# The body was not kept whole, so it is left out.' : '')
  );
}
