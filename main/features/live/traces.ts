import { resultImageId } from '../../../shared/film.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { TRACE_FORMAT, TRACE_VERSION, type Trace } from '../../../shared/trace.ts';
import { VERSION } from '../../base/package.ts';
import { writeTraceFile } from '../../timeline/trace-file.ts';
import type { Layers } from '../layers.ts';
import type { Camera } from './camera.ts';
import type { Film } from './film.ts';

export interface TraceOptions {
  /** Only what came after the timeline stood at this number. */
  afterSeq?: number;
  title?: string;
}

/** Traces are shared with others, and a caller's folder often holds the user's name. */
const withoutFolder = (entry: Entry): Entry =>
  entry.kind === 'call' ? { ...entry, caller: { ...entry.caller, cwd: undefined } } : entry;

/** Turns the timeline and its pictures into traces. */
export class Traces {
  constructor(
    private readonly layers: Pick<Layers, 'timeline' | 'apps' | 'vault'>,
    private readonly film: Film,
    private readonly camera: Camera,
  ) {}

  async create({ afterSeq = 0, title = 'Appglass session' }: TraceOptions = {}): Promise<Trace> {
    await this.camera.flush();
    const { timeline, apps, vault } = this.layers;
    const entries = timeline
      .all()
      .filter(({ seq }) => seq > afterSeq)
      .map(withoutFolder);
    const calls = timeline.list('call', { after: afterSeq });
    const callIds = new Set(calls.map(({ id }) => id));
    const began = afterSeq ? (entries[0]?.time ?? Infinity) : 0;
    const stills = this.film
      .stills()
      .filter(({ time, before, after }) => time >= began || [...before, ...after].some((id) => callIds.has(id)));
    const imageIds = [
      ...stills.map(({ id }) => id),
      ...calls.flatMap(({ id, imageCount = 0 }) =>
        Array.from({ length: imageCount }, (_, index) => resultImageId(id, index)),
      ),
    ];
    return {
      format: TRACE_FORMAT,
      version: TRACE_VERSION,
      createdAt: Date.now(),
      writtenBy: VERSION,
      // Redacted again, because the vault may have learnt a secret since an entry was stored.
      ...vault.redactData({ title, apps: apps.list().map((app) => app.summary()), entries }),
      stills,
      images: Object.fromEntries(
        imageIds.flatMap((id) => {
          const image = this.film.image(id);
          return image ? [[id, image]] : [];
        }),
      ),
    };
  }

  async write(file: string, options?: TraceOptions): Promise<string> {
    return writeTraceFile(file, await this.create(options));
  }
}
