import { z } from 'zod';
import { printExact } from '../../../../shared/exact-json.ts';
import { MAX_BODY_BYTES } from '../../../../shared/network/content.ts';
import { hasMarker } from '../../../../shared/network/secret.ts';
import type { OutgoingRequest } from '../../../../shared/probe/network.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { App } from '../../../apps/app.ts';
import { credentialsFor, needSending, toReplay } from '../app-request.ts';
import { holdsSecret, sendConfined } from '../confined-request.ts';
import { sendFromHost } from '../host-request.ts';
import { checkHeaders, checkToken, checkUrl } from '../http-syntax.ts';
import { badArguments } from '../../../calls/arguments.ts';
import type { ToolResult } from '../../../calls/tool.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { isCredentialHeader } from '../../../vault/names.ts';
import { device, size } from '../../../calls/common-arguments.ts';
import { bodyLines, headLines, mockNoticeOf } from './details.ts';
import { parseJson } from '../query.ts';
import { plain } from '../../../../shared/phrases.ts';

interface Given {
  url?: string;
  headers?: Record<string, unknown>;
  body?: unknown;
}

const APP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
const headers = z.looseObject({}).optional();
/** Any JSON. Some clients refuse a schema that leaves a type open. */
const body = z
  .unknown()
  .meta({
    anyOf: [
      { type: 'string' },
      { type: 'number' },
      { type: 'boolean' },
      { type: 'array', items: { type: 'object' } },
      { type: 'object' },
    ],
  })
  .optional();
const maxResultLength = size.default(2000);
const appAuth = z.enum(['auto', 'none', 'all']);
type AppAuth = z.output<typeof appAuth>;

/** The caller's headers and body over those of `base`. Anything but a string is sent as JSON. */
function compose(base: OutgoingRequest, given: Given): OutgoingRequest {
  if (hasMarker(JSON.stringify([given.url, given.headers, given.body])))
    throw badArguments(
      'A [secret:…] handle is not filled in inside a URL, header or body.',
      'Use `auth`, or network_replay to send a captured request as it was.',
    );
  const text = given.body === undefined || typeof given.body === 'string' ? given.body : printExact(given.body);
  const isBodiless = /^(GET|HEAD)$/.test(base.method);
  if (text && isBodiless)
    throw badArguments(`A ${base.method} request cannot have a body.`, 'Use POST, or leave `body` out.');
  if (text && text.length > MAX_BODY_BYTES) throw badArguments('The body is larger than 1 MB.', 'Send a smaller one.');
  const isJson = text !== undefined && (typeof given.body !== 'string' || typeof parseJson(text) === 'object');
  return {
    ...base,
    headers: { ...(isJson && { 'content-type': 'application/json' }), ...base.headers, ...checkHeaders(given.headers) },
    ...(isBodiless ? { body: undefined, parts: undefined } : { body: text ?? base.body }),
  };
}

/** An HTTP error is an answer; only a request that got none is a failure. */
function report(sent: Entry<'request'>, notes: string[], maxChars: number, context: ToolContext): ToolResult {
  const request = context.vault.redactData(sent);
  const errorCode = request.state === 'failed' ? 'request_failed' : request.state === 'pending' ? 'timeout' : undefined;
  const lines = [
    ...headLines(request, context),
    ...notes,
    ...mockNoticeOf(request, context),
    ...bodyLines(request.responseBody, maxChars, `get_request_details ${request.id} takes a \`query\``),
  ];
  const hint =
    errorCode && `check that the server is up and that the ${request.app ? 'device' : 'host'} can reach this address.`;
  return { text: lines.join('\n'), errorCode, hint, maxChars: maxChars + 5000 };
}

async function throughApp(
  app: App,
  request: OutgoingRequest,
  input: Given & { auth: AppAuth },
  context: ToolContext,
  { hasSecretBody = false, withheld = [] as string[] } = {},
): Promise<{ request: Entry<'request'>; notes: string[] }> {
  const { network, vault, call } = context;
  needSending(app);
  const own = checkHeaders(input.headers);
  const { origin } = checkUrl(request.url);
  const found = input.auth === 'none' ? {} : await credentialsFor(network.stores, app, origin, call);
  const signed = { ...request, headers: { ...request.headers, ...found, ...own } };
  const confinement = { ownHeaders: Object.keys(own), hasSecretBody, sendsAll: input.auth === 'all' };
  const { id, notes } = await sendConfined(app, signed, confinement, context);
  const sent = vault.redactData(network.get(id));
  const missing = withheld.filter((name) => !(name in signed.headers));
  const used = Object.entries(sent.requestHeaders).filter(([name]) => isCredentialHeader(name));
  const lack = `the app has sent no credential to ${origin}; make it send one, or use vault_capture`;
  const auth = used.length
    ? `auth ${used.map(([name, value]) => `${name}: ${value}`).join(', ')}`
    : `auth none${notes.length ? '' : `: ${lack}`}`;
  return {
    request: sent,
    notes: [
      ...(missing.length ? [`note Left out, as this is another origin: ${missing.join(', ')}`] : []),
      ...notes.map((note) => `note ${note}`),
      ...(input.auth === 'none' ? [] : [auth]),
    ],
  };
}

export const appRequest = defineTool({
  name: 'app_request',
  group: 'network',
  description: "Send a request through the app's own network stack, as its signed-in user. Mocks apply.",
  effect: 'change',
  destructive: true,
  listed: true,
  keepsDigits: ['body'],
  input: z.strictObject({
    method: z.enum(APP_METHODS),
    url: z.string(),
    body,
    headers,
    auth: appAuth.default('auto'),
    maxResultLength,
    device,
  }),
  phrase: ({ method, url }) => ['Send', plain(method) ?? 'GET', plain(url)],
  run: (input, context) =>
    throughApp(
      context.app(),
      compose({ method: input.method, url: checkUrl(input.url).href, headers: {} }, input),
      input,
      context,
    ),
  present: ({ request, notes }, input, context) => report(request, notes, input.maxResultLength, context),
});

export const networkReplay = defineTool({
  name: 'network_replay',
  group: 'network',
  description:
    'Send a captured request again through its app, with any overrides. auth "auto" swaps in the app\'s newest credential.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({
    requestId: z.string(),
    method: z.string().optional(),
    url: z.string().optional(),
    headers,
    body: z.string().optional(),
    auth: appAuth.default('none'),
    maxResultLength,
    device,
  }),
  async run(input, context) {
    const { apps, network } = context;
    const entry = network.get(input.requestId);
    const method = input.method?.trim().toUpperCase() ?? entry.method;
    checkToken('method', method);
    const { withheld, ...captured } = toReplay(network.stores, entry, {
      url: input.url === undefined ? undefined : checkUrl(input.url),
      hasNewBody: input.body !== undefined,
    });
    const app = apps.pick({ device: input.device ?? entry.app }, context.caller);
    const request = compose({ ...captured, method }, input);
    const hasSecretBody =
      input.body === undefined &&
      (request.body ?? request.parts) !== undefined &&
      holdsSecret(network.stores, JSON.stringify(entry.requestBody));
    return throughApp(app, request, input, context, { hasSecretBody, withheld });
  },
  present: ({ request, notes }, input, context) => report(request, notes, input.maxResultLength, context),
});

export const httpRequest = defineTool({
  name: 'http_request',
  group: 'network',
  description:
    'Send a request from this machine, past the app and its mocks. auth.secret is a list_secrets handle, sent as Authorization: Bearer by default.',
  effect: 'change',
  destructive: true,
  listed: true,
  keepsDigits: ['body'],
  input: z.strictObject({
    method: z.enum([...APP_METHODS, 'HEAD', 'OPTIONS']),
    url: z.string(),
    body,
    headers,
    auth: z
      .strictObject({ secret: z.string(), header: z.string().optional(), scheme: z.string().optional() })
      .optional(),
    maxResultLength,
  }),
  phrase: ({ method, url }) => ['Send', plain(method) ?? 'GET', plain(url)],
  async run(input, context) {
    const { network, vault, callId, call } = context;
    const url = checkUrl(input.url);
    const request = compose({ method: input.method, url: url.href, headers: {} }, input);
    const secretHeader = input.auth && (input.auth.header ?? 'authorization').toLowerCase();
    if (input.auth && secretHeader !== undefined) {
      const { secret, scheme = secretHeader === 'authorization' ? 'Bearer' : '' } = input.auth;
      checkToken('header name', secretHeader);
      if (scheme) checkToken('scheme', scheme);
      Object.assign(
        request.headers,
        checkHeaders({ [secretHeader]: `${scheme} ${vault.valueToSend(secret, url.origin)}`.trim() }),
      );
    }
    return network.get(await sendFromHost(network.stores, request, { sentBy: callId, secretHeader }, call));
  },
  present(request, input, context) {
    const { redirects = [], responseHeaders = {} } = request;
    const { origin } = checkUrl(input.url);
    const left = input.auth && redirects.some((hop) => !hop.url.startsWith(`${origin}/`));
    // These methods are sent for their headers.
    const shown = /^(HEAD|OPTIONS)$/.test(input.method)
      ? Object.entries(responseHeaders).map(([name, value]) => `  ${name}: ${value}`)
      : [];
    return report(
      request,
      [...(left ? ['note The secret did not follow the redirect to another origin.'] : []), ...shown],
      input.maxResultLength,
      context,
    );
  },
});
