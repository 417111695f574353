import type { Entry } from '../../../shared/timeline/entry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import { Ring } from '../../timeline/ring.ts';
import type { Vault } from '../../vault/vault.ts';
import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { isFailure, originOf, remarksOf, requestText } from './format.ts';
import { isOutOfReach, Mocks } from './mocks.ts';
import type { Original, Stores } from './record.ts';
import { RunRequests } from './run-requests.ts';

const ORIGINALS = { count: 2000, bytes: 16 * 1024 * 1024 };
const FLUSH_TIMEOUT_MS = 2000;
const MAX_RECEIPT_REQUESTS = 6;
const MAX_RECEIPT_URL_CHARS = 100;

const networkOf = ({ runtime }: App) => runtime?.capabilities.network;

/** Records the requests of every app, and keeps each supplied with its device's mocks. */
export class Network {
  readonly mocks: Mocks;
  readonly stores: Stores;
  /** The arguments of the calls that added mocks, by call. The timeline masks the tokens that they made up. */
  readonly writtenMocks = new Ring<{ id: string; args: object }>(ORIGINALS, () => {});
  readonly #runs = new WeakMap<Runtime, RunRequests>();

  constructor(
    private readonly apps: Apps,
    private readonly vault: Vault,
  ) {
    this.stores = {
      timeline: apps.timeline,
      vault,
      originals: new Ring<Original>(ORIGINALS, () => {}),
    };
    this.mocks = new Mocks(apps);
    apps.runtimes.on('added', (runtime) => this.#follow(runtime));
    // After the change's own delivery has begun, so that it is not sent twice.
    const refresh = () => queueMicrotask(() => apps.list().forEach((app) => networkOf(app)?.mocking?.refresh()));
    apps.on('changed', refresh);
    this.mocks.on('changed', refresh);
    apps.addNotice((app) => this.notice(app));
    apps.addReceiptSection(async ({ app, afterSeq, call }) => {
      await this.flush([app], call);
      return this.#receiptLines(app, afterSeq);
    });
  }

  /** Resolves when all that is known of the apps' requests is on the timeline. */
  async flush(apps: App[], call: Call): Promise<void> {
    const flush = async (app: App) => {
      await networkOf(app)?.flush?.();
      this.#currentRun(app)?.flush();
    };
    await call.within(FLUSH_TIMEOUT_MS, Promise.all(apps.map(flush)));
  }

  /** The standing warning for an app whose traffic is altered, with what got past its mocks. */
  notice(app: App): string | undefined {
    const notice = app.runtime && !networkOf(app)?.mocking ? undefined : this.mocks.notice(app);
    if (!notice) return undefined;
    const { missed = [], coverage } = this.#currentRun(app) ?? {};
    if (missed.length)
      return `${notice}; ${plural(missed.length, 'request')} got past unchanged (${missed.slice(-3).join(', ')})`;
    return coverage?.mayHaveMissedMocks
      ? `${notice}; start-up requests of this run may have got past unchanged`
      : notice;
  }

  /** Why the record of an app's current run may be incomplete, for a reader whose view begins at `afterSeq`. */
  gapsOf(app: App, afterSeq: number): string[] {
    const run = this.#currentRun(app);
    if (!run?.coverage || run.sinceSeq < afterSeq) return [];
    const { hadGap, isFromStart, droppedReports } = run.coverage;
    const gaps = [];
    if (hadGap) gaps.push('requests made while Appglass was disconnected are missing');
    else if (!isFromStart) gaps.push('capture began after this run did, so start-up requests may be missing');
    if (droppedReports)
      gaps.push(
        `the app had no room for ${plural(droppedReports, 'report')} before Appglass listened, so some start-up requests or pieces of streams are missing`,
      );
    return gaps;
  }

  get(id: string): Entry<'request'> {
    const request = this.apps.timeline.get('request', id.trim());
    if (request) return request;
    throw new ToolError('unknown_id', `There is no request ${id}; old entries leave the buffer.`, {
      hint: 'Take an id such as r12 from get_network_requests.',
    });
  }

  #follow(runtime: Runtime): void {
    const { network } = runtime.capabilities;
    if (!network) return;
    const app = this.apps.of(runtime);
    network.capture(() => this.#currentRun(app) ?? this.#beginRun(app, runtime));
    network.mocking?.follow(() => ({ ...this.mocks.of(app), rules: this.mocks.armed(app) }));
    runtime.on('changed', () => {
      if (runtime.state === 'disconnected') this.#runs.get(runtime)?.abandon('the app disconnected before it ended');
      if (isOutOfReach(app))
        this.mocks.misses.emit('missed', {
          app,
          by: this.mocks.inForce(app),
          text: `Appglass was detached from ${app.label}`,
        });
    });
  }

  #currentRun({ runtime }: App): RunRequests | undefined {
    const run = runtime && this.#runs.get(runtime);
    return run?.epoch === runtime?.epoch ? run : undefined;
  }

  #beginRun(app: App, runtime: Runtime): RunRequests {
    this.#runs.get(runtime)?.abandon('the app restarted before it ended');
    const run = new RunRequests(app, runtime, this.stores, this.mocks);
    this.#runs.set(runtime, run);
    return run;
  }

  #receiptLines(app: App, after: number): string[] {
    const requests = this.apps.timeline.list('request', { after, app: app.id });
    const weight = (request: Entry<'request'>) =>
      (request.mockedBy || request.mockNote ? 2 : 0) + (isFailure(request) ? 1 : 0);
    const kept = requests
      .toSorted((a, b) => weight(b) - weight(a))
      .slice(0, MAX_RECEIPT_REQUESTS)
      .sort((a, b) => a.seq - b.seq);
    const [base = '', ...others] = new Set(kept.map(({ url }) => originOf(url)));
    const lines = kept.map(
      (request) =>
        `net ${requestText(request, this.vault, others.length ? '' : base, MAX_RECEIPT_URL_CHARS)} (${[request.id, ...remarksOf(request)].join(', ')})`,
    );
    return requests.length > kept.length
      ? [...lines, `${plural(requests.length - kept.length, 'more request')}: get_network_requests`]
      : lines;
  }
}
