import { z } from 'zod';
import type { SecretSummary } from '../../../../shared/network/secret.ts';
import { checkUrl } from '../http-syntax.ts';
import type { Call } from '../../../base/call.ts';
import { ToolError } from '../../../base/errors.ts';
import { plural } from '../../../base/text.ts';
import { defineTool } from '../services.ts';
import type { Runtime } from '../../../runtimes/runtime.ts';
import { bindingOrigin } from '../../../vault/traffic.ts';
import { isLoopback } from '../../../devices/web/addresses.ts';
import { MAX_SECRET_CHARS } from '../../../vault/values.ts';
import { device } from '../../../calls/common-arguments.ts';
import { span } from '../../../base/time-text.ts';
import { parseJson } from '../query.ts';

const MAX_LISTED = 60;
const CAPTURE_WAIT_MS = 15_000;

const isNamed = ({ source }: SecretSummary) => source === 'developer' || source === 'environment';

function secretLine(secret: SecretSummary): string {
  const { handle, origins, places, firstSeen, expiresAt } = secret;
  const now = Date.now();
  const expiry =
    expiresAt && (expiresAt > now ? `expires in ${span(expiresAt - now)}` : `expired ${span(now - expiresAt)} ago`);
  const kind = isNamed(secret) ? 'named: input_text types it' : places[0];
  return [handle, origins.join(' ') || 'no origin', kind, `${span(now - firstSeen)} old`, expiry]
    .filter(Boolean)
    .join('  ');
}

export const listSecrets = defineTool({
  name: 'list_secrets',
  group: 'network',
  description: 'The handles behind [secret:…], for http_request and input_text. Values are never shown.',
  effect: 'read',
  listed: true,
  input: z.strictObject({}),
  run(_input, { vault }) {
    const rank = (secret: SecretSummary) => (isNamed(secret) ? 0 : secret.origins.length ? 1 : 2);
    return vault.list().sort((a, b) => rank(a) - rank(b));
  },
  present(secrets, _input, { vault }) {
    const lines = secrets.slice(0, MAX_LISTED).map(secretLine);
    if (!secrets.length)
      lines.push(
        'No secrets yet. They are picked up from traffic, password fields and vault_capture, or added by the developer in the Vault panel.',
      );
    if (secrets.length > MAX_LISTED)
      lines.push(`note ${plural(secrets.length - MAX_LISTED, 'older secret')} not shown.`);
    return [...lines, ...(vault.enabled ? [] : ['note Redaction is off.'])].join('\n');
  },
});

/** Undefined while a promise is pending. Dart shows a string without quotes. */
async function evaluateAsJson(runtime: Runtime, expression: string, call: Call): Promise<string | undefined> {
  const options = { awaitPromise: true, waitMs: CAPTURE_WAIT_MS, maxChars: 2 * MAX_SECRET_CHARS };
  const outcome = await runtime.evaluate(expression, options, call);
  if ('handle' in outcome) return undefined;
  return outcome.string === undefined ? outcome.text : JSON.stringify(outcome.string);
}

export const vaultCapture = defineTool({
  name: 'vault_capture',
  group: 'network',
  description:
    'Evaluate an expression in the app and put the string that it gives into the vault, unread, for requests to one origin.',
  effect: 'act',
  input: z.strictObject({
    expression: z.string().min(1).describe('May return a promise'),
    origin: z.string().describe('e.g. https://api.example.com'),
    device,
  }),
  async run({ expression, origin: given }, { app, vault, timeline, call }) {
    const url = checkUrl(given);
    const { origin } = url;
    const requests = timeline.list('request', { app: app().id });
    if (!isLoopback(url) && !requests.some((request) => !request.sentBy && bindingOrigin(request.url) === origin))
      throw new ToolError(
        'wrong_origin',
        `The app has made no request to ${origin}, so its credential may not go there.`,
        {
          hint: 'Check the origin against get_network_requests. If the app has yet to call it, drive or reload the app first.',
        },
      );
    const text = await evaluateAsJson(app().needRuntime(), expression, call);
    const parsed = parseJson(text ?? '');
    const value = typeof parsed === 'string' ? parsed.replace(/^Bearer /, '') : '';
    if (!value || value.length > MAX_SECRET_CHARS) {
      const got =
        text === undefined
          ? 'a promise that did not settle'
          : /^(null|undefined|"")$/.test(text)
            ? text
            : 'another kind of value';
      throw new ToolError('not_a_secret', `The expression gave ${got}, not a credential. Nothing was stored.`, {
        hint: 'Make it give the one string, such as store.getState().session.token.',
      });
    }
    const handle = vault.capture(value, origin);
    vault.valueToSend(handle, origin);
    return vault.list().filter((secret) => secret.handle === handle);
  },
  present: (captured) => `Captured ${captured.map(secretLine).join('')}`,
});
