import type { Protocol } from 'devtools-protocol';
import { namesOf, operationsOf } from '../../../../shared/network/graphql.ts';
import { matches } from '../../../../shared/network/match.ts';
import { stopsRequests } from '../../../../shared/network/mock.ts';
import { BLOCKED_WRITE, isWrite } from '../../../../shared/network/writes.ts';
import { NETWORK_TOPIC, type RequestNews } from '../../../../shared/probe/network.ts';
import { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import type { MockSettings, RequestSink } from '../../network.ts';
import type { Cdp } from '../cdp.ts';
import type { JsRuntime } from '../js-runtime.ts';

/** Chromium counts `fetch` and EventSource as XHR here, and a beacon as a ping. */
const PATTERNS = (['XHR', 'Ping', 'Document'] as const).map((resourceType) => ({ resourceType }));
/** A page that waits for a synchronous request cannot answer. */
const REPORT_WAIT_MS = 500;
const ONLY_STOPPED = 'it was failed, because a mock cannot answer a frame, a worker, a beacon or a form';

const lineOf = (method: string, url: string) => `${method} ${url.split('#')[0]}`;

/** How a request that is to be stopped ends. */
function outcomeOf(
  { rules, condition, blocksWrites }: MockSettings,
  request: RequestNews & { method: string; url: string },
): RequestNews | undefined {
  const operations = operationsOf(request);
  const rule = rules.find(({ spec }) => matches(spec, { ...request, operation: namesOf(operations) }));
  if (rule && stopsRequests(rule.spec))
    return { mockedBy: rule.id, error: 'Network request failed', mockNote: ONLY_STOPPED };
  if (condition?.mode === 'offline') return { condition: 'offline', error: 'Network request failed' };
  return blocksWrites && isWrite(request.method, operations) ? { error: BLOCKED_WRITE } : undefined;
}

/** The probe sees only the top frame's `fetch` and XHR. This has the browser stop the rest of what must not go out. */
export class BrowserGuard {
  #enabledIn?: Cdp;
  /** The open requests that the probe has let through, by its ids. */
  readonly #passing = new Map<number, string>();

  constructor(
    private readonly runtime: JsRuntime,
    private readonly read: () => MockSettings,
    private readonly currentRun: () => RequestSink,
  ) {
    runtime.hooks.on('probe', (probe) => {
      this.#passing.clear();
      probe.reports.on(NETWORK_TOPIC, ({ id, startedAt, method = '', url = '', heldMs, state }) => {
        if (startedAt !== undefined && heldMs !== null) this.#passing.set(id, lineOf(method, url));
        if (state === 'done' || state === 'failed') this.#passing.delete(id);
      });
    });
    runtime.hooks.on('session', (cdp) =>
      cdp.on('event', (...[method, params]) => {
        if (method === 'Fetch.requestPaused') this.#judge(cdp, params).catch(ignoring(isTransient));
      }),
    );
  }

  /** Requests are held up only while something may stop them. */
  async update(): Promise<void> {
    const { cdp } = this.runtime;
    const { rules, condition, blocksWrites } = this.read();
    const isWanted = blocksWrites || condition?.mode === 'offline' || rules.some(({ spec }) => stopsRequests(spec));
    if (!cdp || (!isWanted && this.#enabledIn !== cdp)) return;
    this.#enabledIn = isWanted ? cdp : undefined;
    await (isWanted ? cdp.send('Fetch.enable', { patterns: PATTERNS }) : cdp.send('Fetch.disable')).catch(
      ignoring(isTransient),
    );
  }

  /** The probe has used its rules on such a request already, and perhaps used one up. */
  async #isFromProbe(line: string): Promise<boolean> {
    // Its report may still be on its way.
    using call = new Call(2 * REPORT_WAIT_MS);
    await call.within(REPORT_WAIT_MS, this.runtime.check(call)).catch(ignoring(isTransient));
    return [...this.#passing.values()].includes(line);
  }

  async #judge(cdp: Cdp, paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, request, resourceType, redirectedRequestId } = paused;
    const { method, url, postData: text } = request;
    const sent = { method, url, requestBody: text === undefined ? undefined : { text } };
    // The page itself still loads, as an app's bundle does. A preflight is followed by the request, which is judged.
    const mayPass = resourceType === 'Document' ? method === 'GET' : 'Access-Control-Request-Method' in request.headers;
    const outcome = mayPass || redirectedRequestId ? undefined : outcomeOf(this.read(), sent);
    if (!outcome || (resourceType === 'XHR' && (await this.#isFromProbe(lineOf(method, url)))))
      return void (await cdp.send('Fetch.continueRequest', { requestId }));
    const run = this.currentRun();
    // In two parts, because only a request that may reach the network is merged with the browser's own report.
    run.tell('probe', requestId, { ...sent, startedAt: Date.now(), requestHeaders: {} });
    run.tell('probe', requestId, { ...outcome, state: 'failed', heldMs: null });
    await cdp.send('Fetch.failRequest', { requestId, errorReason: 'Failed' });
  }
}
