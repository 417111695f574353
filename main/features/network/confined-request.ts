// Sends a tool's request through an app, so that no redirect takes the app's credentials to another origin.
import type { OutgoingRequest } from '../../../shared/probe/network.ts';
import type { App } from '../../apps/app.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isCredentialHeader } from '../../vault/names.ts';
import { bindingOrigin } from '../../vault/traffic.ts';
import { needSending, sendFromApp } from './app-request.ts';
import type { Network } from './network.ts';
import { canonical, type Stores } from './record.ts';
import { leavesOrigin, MAX_REDIRECTS, redirected } from './redirects.ts';

export interface Confinement {
  /** The headers that the caller wrote itself. */
  ownHeaders: string[];
  hasSecretBody: boolean;
  /** The caller accepts that a redirect may take the credentials along. */
  sendsAll: boolean;
}

interface Sender {
  network: Network;
  callId: string;
  call: Call;
}

/** The record of the last request, and what the caller should know of the way there. */
export interface Sent {
  id: string;
  notes: string[];
}

const BLIND_STACK = "this app's network stack cannot keep";

/** Whether the app has itself sent this very request, and got its answer from the same origin. */
const repeatsApp = ({ timeline, originals }: Stores, app: App, { method, url }: OutgoingRequest): boolean => {
  const last = timeline
    .list('request', { app: app.id })
    .findLast(
      (entry) =>
        !entry.sentBy &&
        !entry.mockedBy &&
        entry.method === method &&
        canonical(originals.get(entry.id)?.url ?? '') === canonical(url),
    );
  const hops = [last?.finalUrl ?? url, ...(last?.redirects ?? []).map((hop) => hop.url)];
  return last?.status !== undefined && hops.every((hop) => bindingOrigin(hop) === bindingOrigin(url));
};

async function sendOnce(app: App, request: OutgoingRequest, { network, callId, call }: Sender): Promise<string> {
  const id = await sendFromApp(network.stores, app, request, callId, call);
  await network.flush([app], call);
  return id;
}

async function sendHopByHop(
  app: App,
  first: OutgoingRequest,
  secrets: { headers: string[]; isInBody: boolean },
  sender: Sender,
): Promise<Sent> {
  const notes: string[] = [];
  let request: OutgoingRequest = { ...first, stopsAtRedirect: true };
  for (let hops = 0; ; hops++) {
    const id = await sendOnce(app, request, sender);
    const redirect = sender.network.stores.originals.get(id)?.redirect;
    if (!redirect) return { id, notes };
    if (hops === MAX_REDIRECTS)
      throw new ToolError('request_failed', `There were more than ${MAX_REDIRECTS} redirects; the last is ${id}.`, {
        hint: 'get_network_requests lists them.',
      });
    const next = redirected(request, redirect, secrets.headers);
    const leaves = leavesOrigin(request, next);
    if (leaves && secrets.isInBody && (next.body ?? next.parts))
      return { id, notes: [...notes, 'The redirect to another origin was not followed: the body holds a secret.'] };
    notes.push(
      `${id} was redirected (${redirect.status})${leaves ? ' to another origin; no credential followed' : ''}.`,
    );
    request = next;
  }
}

export async function sendConfined(
  app: App,
  request: OutgoingRequest,
  { ownHeaders, hasSecretBody, sendsAll }: Confinement,
  sender: Sender,
): Promise<Sent> {
  const { stores } = sender.network;
  // Every stack drops Authorization by itself when a redirect leaves the origin.
  const exposed = Object.entries(request.headers)
    .filter(([name, value]) => name !== 'authorization' && (isCredentialHeader(name) || holdsSecret(stores, value)))
    .map(([name]) => name);
  const whole = async () => ({ id: await sendOnce(app, request, sender), notes: [] });
  if (!exposed.length && !hasSecretBody) return whole();
  if (await needSending(app).canStopAtRedirect(sender.call))
    return sendHopByHop(app, request, { headers: exposed, isInBody: hasSecretBody }, sender);
  if (sendsAll || repeatsApp(stores, app, request)) return whole();
  if (hasSecretBody)
    throw new ToolError(
      'cannot_replay',
      `The body holds a secret, which ${BLIND_STACK} from following a redirect to another origin. Nothing was sent.`,
      { hint: 'Give a `body` without it, or auth "all" if this URL does not redirect.' },
    );
  const withheld = exposed.filter((name) => !ownHeaders.includes(name));
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !withheld.includes(name)));
  const why = `${BLIND_STACK} them from following a redirect to another origin`;
  return {
    id: await sendOnce(app, { ...request, headers }, sender),
    notes: withheld.length ? [`Left out ${withheld.join(', ')}: ${why}. auth "all" sends them.`] : [],
  };
}

/** No secret is bound to the empty origin, so only a text with none may be sent there. */
export const holdsSecret = ({ vault }: Stores, text: string): boolean => !vault.maySend(text, '');
