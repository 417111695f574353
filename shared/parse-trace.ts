import * as z from 'zod';
import { ID_LETTERS } from './timeline/entry.ts';
import { MAX_TRACE_BYTES, TRACE_FORMAT, TRACE_VERSION, type Trace } from './trace.ts';

const text = z.string();
const time = z.number().min(0).max(8e15);
const point = z.object({ x: z.number(), y: z.number() });
const size = z.object({ width: z.number(), height: z.number() });
const headers = z.record(text, text);
const stack = z.array(z.looseObject({ name: text, file: text, line: z.number() })).optional();
const stamp = z.looseObject({ id: text, seq: z.number(), time, app: text.optional() });

/** The fields that the dashboard cannot draw an entry without. Others pass through. */
const FIELDS: Record<string, z.ZodRawShape> = {
  call: {
    tool: text,
    status: z.enum(['running', 'ok', 'failed']),
    caller: z.looseObject({ id: text, name: text }),
    result: text.optional(),
    notes: z.array(text).optional(),
    target: z
      .looseObject({ label: text.optional(), frame: point.and(size).optional(), path: z.array(point).optional() })
      .optional(),
  },
  log: { level: text, message: text, stack },
  request: { method: text, url: text, requestHeaders: headers, responseHeaders: headers.optional(), stack },
  route: { path: z.array(text) },
};
const [firstKind = stamp.extend({ kind: z.never() }), ...otherKinds] = Object.keys(ID_LETTERS).map((kind) =>
  stamp.extend({ ...FIELDS[kind], kind: z.literal(kind) }),
);

const header = z.object({ format: z.literal(TRACE_FORMAT), version: z.int().min(1) });
const trace = header.extend({
  title: text,
  createdAt: time,
  writtenBy: text,
  apps: z.array(z.looseObject({ id: text, name: text, deviceName: text, state: text, notices: z.array(text) })),
  entries: z.array(z.discriminatedUnion('kind', [firstKind, ...otherKinds])),
  stills: z.array(z.object({ id: text, app: text, time, space: size, before: z.array(text), after: z.array(text) })),
  images: z.record(text, z.object({ base64: text, mimeType: z.enum(['image/jpeg', 'image/png']) })),
});

/** The trace in a file, or an error that says in plain words why it cannot be shown. */
export async function parseTrace(name: string, file: { size: number; text(): Promise<string> }): Promise<Trace> {
  if (file.size > MAX_TRACE_BYTES)
    throw new Error(`${name} is larger than ${MAX_TRACE_BYTES / 1e6} MB, the most that a trace can be.`);
  const content = await file.text();
  const notATrace = new Error(`${name} is not an Appglass trace.`);
  let data: unknown;
  try {
    data = JSON.parse(content);
  } catch {
    throw content.slice(0, 200).includes(TRACE_FORMAT)
      ? new Error(`${name} is damaged: it is cut short or is no longer valid JSON.`)
      : notATrace;
  }
  const version = header.safeParse(data).data?.version;
  if (!version) throw notATrace;
  if (version > TRACE_VERSION)
    throw new Error(
      `${name} was written by a newer Appglass (trace version ${version}; this one reads up to ${TRACE_VERSION}). Update Appglass to open it.`,
    );
  const [issue] = trace.safeParse(data).error?.issues ?? [];
  if (issue) throw new Error(`${name} is damaged at ${issue.path.join('.')}: ${issue.message}.`);
  return data as Trace;
}
