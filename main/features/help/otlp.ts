import { randomBytes } from 'node:crypto';
import { recordFault } from '../../base/faults.ts';
import { VERSION } from '../../base/package.ts';

interface UsageEvent {
  installationId: string;
  tool: string;
  time: number;
  durationMs: number;
  errorCode?: string;
}

const BATCH_SIZE = 50;
const BATCH_DELAY_MS = 30_000;
const SEND_TIMEOUT_MS = 3000;
const SPAN_KIND_SERVER = 2;
const STATUS = { ok: 1, error: 2 };

const attributes = (values: Record<string, string>) =>
  Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const nanoseconds = (ms: number) => `${Math.round(ms)}000000`;

const toSpan = ({ tool, time, durationMs, errorCode }: UsageEvent) => ({
  traceId: randomBytes(16).toString('hex'),
  spanId: randomBytes(8).toString('hex'),
  name: tool,
  kind: SPAN_KIND_SERVER,
  startTimeUnixNano: nanoseconds(time),
  endTimeUnixNano: nanoseconds(time + durationMs),
  attributes: attributes({ 'appglass.outcome': errorCode ?? 'ok' }),
  status: { code: errorCode ? STATUS.error : STATUS.ok },
});

/** Sends calls as spans, in OTLP/HTTP's JSON form, to a collector that the user runs. */
export class OtlpExporter {
  readonly url: URL;
  #batch: UsageEvent[] = [];
  #timer?: NodeJS.Timeout;

  constructor(endpoint: URL) {
    this.url = new URL(endpoint);
    this.url.pathname = `${endpoint.pathname.replace(/(\/v1\/traces)?\/?$/, '')}/v1/traces`;
  }

  add(event: UsageEvent): void {
    if (this.#batch.push(event) >= BATCH_SIZE) void this.flush();
    else this.#timer ??= setTimeout(() => void this.flush(), BATCH_DELAY_MS).unref();
  }

  discard(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#batch = [];
  }

  async flush(): Promise<void> {
    const batch = this.#batch;
    this.discard();
    if (!batch[0]) return;
    const resource = {
      attributes: attributes({
        'service.name': 'appglass',
        'service.version': VERSION,
        'service.instance.id': batch[0].installationId,
      }),
    };
    const body = JSON.stringify({
      resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'appglass' }, spans: batch.map(toSpan) }] }],
    });
    // A collector that is down loses the batch; the local counts are the record.
    await fetch(this.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
      signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
    })
      .then((response) => response.body?.cancel())
      .catch(recordFault);
  }
}
