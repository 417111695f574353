import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { estimateTokens, type UsageCounts, type UsageReport } from '../../../shared/usage.ts';
import type { Config } from '../../base/config.ts';
import { recordFault } from '../../base/faults.ts';
import { readOwnJson, setAside, writePrivate } from '../../base/home.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { OtlpExporter } from './otlp.ts';

const FORMAT_VERSION = 1;
const SAVE_DELAY_MS = 5000;
const KEPT_DURATIONS = 200;
const KEPT_DAYS = 90;
/** The statistics, and those that were set aside. */
const OWN_FILES = /^usage\.json((-\d+)?\.unreadable)?$/;

const counts = z.object({ calls: z.number(), failures: z.number(), totalMs: z.number(), tokens: z.number() });
const stored = z.object({
  version: z.literal(FORMAT_VERSION),
  installationId: z.string(),
  tools: z.record(z.string(), counts.extend({ latestMs: z.array(z.number()) })),
  days: z.record(z.string(), counts),
});
type Stored = z.infer<typeof stored>;

const noCounts = (): UsageCounts => ({ calls: 0, failures: 0, totalMs: 0, tokens: 0 });
const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? 0;

/** Counts of calls by tool and by day. It never sees an argument, and of a result only its length. */
export class Usage implements AsyncDisposable {
  readonly #file: string;
  readonly #exporter?: OtlpExporter;
  /** A call's entry can change again after it has ended. */
  readonly #running = new Set<string>();
  #loaded?: Stored;
  #maySave = false;
  #saveTimer?: NodeJS.Timeout;

  constructor(config: Config, timeline: Timeline) {
    this.#file = path.join(config.home, 'usage.json');
    this.#exporter = config.otlpEndpoint && new OtlpExporter(config.otlpEndpoint);
    timeline.on('entry', (entry) => {
      if (entry.kind !== 'call') return;
      if (entry.durationMs === undefined) this.#running.add(entry.id);
      else if (this.#running.delete(entry.id)) this.#count(entry);
    });
  }

  report(): UsageReport {
    const { installationId, tools, days } = this.#data();
    return {
      installationId,
      tools: Object.entries(tools)
        .map(([tool, { latestMs, ...total }]) => ({
          tool,
          ...total,
          medianMs: percentile(latestMs, 0.5),
          p95Ms: percentile(latestMs, 0.95),
        }))
        .sort((a, b) => b.calls - a.calls),
      days: Object.entries(days).map(([day, total]) => ({ day, ...total })),
    };
  }

  /** Forgets the id and every count, with whatever has not been exported yet. */
  erase(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = this.#loaded = undefined;
    this.#running.clear();
    this.#exporter?.discard();
    const home = path.dirname(this.#file);
    for (const entry of readdirSync(home, { withFileTypes: true }))
      if (entry.isFile() && OWN_FILES.test(entry.name)) rmSync(path.join(home, entry.name));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#saveTimer) this.#save();
    await this.#exporter?.flush();
  }

  #data(): Stored {
    return (this.#loaded ??= this.#read() ?? {
      version: FORMAT_VERSION,
      installationId: randomUUID(),
      tools: {},
      days: {},
    });
  }

  /** A damaged file, or one from a newer Appglass, is set aside. One that cannot even be read stays, and nothing is saved. */
  #read(): Stored | undefined {
    try {
      const { data } = stored.safeParse(readOwnJson(this.#file));
      if (!data) setAside(this.#file);
      this.#maySave = true;
      return data;
    } catch (error) {
      this.#maySave = false;
      return recordFault(error);
    }
  }

  #count({ tool, time, durationMs = 0, errorCode, result = '' }: Entry<'call'>): void {
    // The name of a tool that does not exist is the caller's text, not ours.
    if (errorCode === 'unknown_tool') return;
    const { tools, days, installationId } = this.#data();
    const ofTool = (tools[tool] ??= { ...noCounts(), latestMs: [] });
    for (const total of [ofTool, (days[new Date(time).toISOString().slice(0, 10)] ??= noCounts())]) {
      total.calls++;
      total.failures += Number(errorCode !== undefined);
      total.totalMs += durationMs;
      total.tokens += estimateTokens(result);
    }
    if (ofTool.latestMs.push(durationMs) > KEPT_DURATIONS) ofTool.latestMs.shift();
    for (const day of Object.keys(days).slice(0, -KEPT_DAYS)) delete days[day];
    this.#exporter?.add({ installationId, tool, time, durationMs, errorCode });
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_DELAY_MS).unref();
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    try {
      if (this.#maySave) writePrivate(this.#file, JSON.stringify(this.#data()));
    } catch (error) {
      recordFault(error);
      // A full disk must not stop the engine; the counts stay in memory and the next save tries again.
    }
  }
}
