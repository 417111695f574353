import type { Entry } from '../../../shared/timeline/entry.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import type { Runtime } from '../../runtimes/runtime.ts';
import { Ring } from '../../timeline/ring.ts';
import type { Vault } from '../../vault/vault.ts';
import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { isFailure, originOf, remarksOf, requestText } from './format.ts';
import { NetworkLink } from './link.ts';
import { Mocks } from './mocks.ts';
import type { Original, Stores } from './record.ts';

const ORIGINALS = { count: 2000, bytes: 16 * 1024 * 1024 };
const FLUSH_TIMEOUT_MS = 2000;
const MAP_TIMEOUT_MS = 10_000;
const MAX_RECEIPT_REQUESTS = 6;
const MAX_RECEIPT_URL_CHARS = 100;

/** Captures the requests of every JavaScript app, and keeps each supplied with its device's mocks. */
export class Network {
  readonly mocks: Mocks;
  readonly stores: Stores;
  readonly #links = new WeakMap<Runtime, NetworkLink>();

  constructor(
    private readonly apps: Apps,
    private readonly vault: Vault,
  ) {
    const stores = (this.stores = {
      timeline: apps.timeline,
      vault,
      originals: new Ring<Original>(ORIGINALS, () => {}),
    });
    this.mocks = new Mocks(apps, async (app, call) => this.#linkOf(app)?.deliver(call));
    apps.runtimes.on('added', (runtime) => {
      if (runtime instanceof JsRuntime)
        this.#links.set(runtime, new NetworkLink(apps.of(runtime), runtime, stores, this.mocks));
    });
    // After the change's own delivery has begun, so that it is not sent twice.
    const refresh = () => queueMicrotask(() => apps.list().forEach((app) => this.#linkOf(app)?.refresh()));
    apps.on('changed', refresh);
    this.mocks.on('changed', refresh);
    apps.addNotice((app) => this.banner(app));
    apps.addReceiptSection(async ({ app, afterSeq, call }) => {
      await this.flush([app], call);
      return this.#receiptLines(app, afterSeq);
    });
  }

  /** Resolves when all that is known of the apps' requests is on the timeline. */
  async flush(apps: App[], call: Call): Promise<void> {
    await call.within(FLUSH_TIMEOUT_MS, Promise.all(apps.map(async (app) => this.#linkOf(app)?.flush())));
  }

  banner(app: App): string | undefined {
    const link = this.#linkOf(app);
    const banner = app.runtime && !link ? undefined : this.mocks.banner(app);
    const { missed = [], lateMocks, isWitnessed } = link?.coverage ?? {};
    if (!banner) return undefined;
    if (missed.length)
      return `${banner}; ${plural(missed.length, 'request')} got past unchanged (${missed.slice(-3).join(', ')})`;
    return lateMocks && !isWitnessed ? `${banner}; start-up requests of this run may have got past unchanged` : banner;
  }

  /** Why the record of an app's current run may be incomplete, for a reader whose view begins at `afterSeq`. */
  gapOf(app: App, afterSeq: number): string | undefined {
    const coverage = this.#linkOf(app)?.coverage;
    if (!coverage || coverage.sinceSeq < afterSeq) return undefined;
    if (coverage.hadGap) return 'requests made while Appglass was disconnected are missing';
    return !coverage.capturedFromStart && !coverage.isWitnessed && !coverage.hasSdk
      ? 'capture began after this run did, so start-up requests may be missing'
      : undefined;
  }

  get(id: string): Entry<'request'> {
    const request = this.apps.timeline.get('request', id.trim());
    if (request) return request;
    throw new ToolError('unknown_id', `There is no request ${id}; old entries leave the buffer.`, {
      hint: 'Take an id such as r12 from get_network_requests.',
    });
  }

  /** The stack that made a request, mapped to source files if the same bundle still runs. */
  async stackOf({ id, app, epoch, stack = [] }: Entry<'request'>, call: Call): Promise<StackFrame[]> {
    const runtime = this.apps.runtimes.list().find(({ origin }) => origin.app === app && origin.epoch === epoch);
    if (!runtime || !stack.length || stack.some(({ mapped }) => mapped)) return stack;
    const mapped = (await call.within(MAP_TIMEOUT_MS, runtime.mapStack(stack, call))) ?? stack;
    this.apps.timeline.update('request', id, { stack: mapped });
    return mapped;
  }

  #linkOf({ runtime }: App): NetworkLink | undefined {
    return runtime && this.#links.get(runtime);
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
