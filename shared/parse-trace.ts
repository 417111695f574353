import * as z from 'zod';
import type { EventKind } from './timeline/entry.ts';
import { MAX_TRACE_BYTES, TRACE_FORMAT, TRACE_VERSION, type Trace } from './trace.ts';

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const texts = z.array(text);
const time = number.min(0).max(8e15);
const point = z.object({ x: number, y: number });
const size = z.object({ width: number, height: number });
const headers = z.record(text, text);

/** An object with these fields, and perhaps those. Others pass through, for a later writer of this version. */
const shape = (required: z.ZodRawShape, optional: z.ZodRawShape = {}) =>
  z.looseObject({ ...z.object(optional).partial().shape, ...required });

const stack = z.array(
  shape({ name: text, file: text, line: number }, { column: number, mapped: flag, library: flag, stale: flag }),
);
const part = shape({ name: text }, { value: text, fileName: text, contentType: text, bytes: number });
const body = shape({}, { text, parts: z.array(part), bytes: number, contentType: text, truncated: flag, note: text });
const stamp = shape({ id: text, seq: number, time }, { app: text, epoch: number });

const EVENTS = {
  call: shape(
    {
      tool: text,
      status: z.enum(['running', 'ok', 'failed']),
      effect: text,
      caller: shape({ id: text, name: text, role: text }),
    },
    {
      parent: text,
      phrase: text,
      result: text,
      notes: texts,
      errorCode: text,
      durationMs: number,
      heldMs: number,
      afterSeq: number,
      lastSeq: number,
      imageCount: z.int().min(0).max(1000),
      target: shape({}, { label: text, frame: point.and(size), path: z.array(point) }),
    },
  ),
  log: shape(
    { level: z.enum(['debug', 'log', 'info', 'warn', 'error']), message: text },
    { count: number, stack, details: text, divider: flag, native: shape({ tag: text }) },
  ),
  request: shape(
    { method: text, url: text, state: text, requestHeaders: headers },
    {
      status: number,
      responseHeaders: headers,
      requestBody: body,
      responseBody: body,
      waitMs: number,
      durationMs: number,
      error: text,
      finalUrl: text,
      redirects: z.array(shape({ status: number, url: text })),
      operation: text,
      mockedBy: text,
      condition: text,
      mockNote: text,
      sentBy: text,
      frames: z.array(shape({ sent: flag, atMs: number }, { text, bytes: number })),
      frameCount: number,
      stack,
    },
  ),
  route: shape({ path: texts }),
  connection: shape({ state: text }, { reason: text }),
  build: shape({ status: text, ok: flag }, { detail: text }),
  action: shape({ type: text, changed: texts }, { store: text }),
  terminal: shape({ name: text }, { exit: shape({ code: number }) }),
} satisfies Record<EventKind, unknown>;
const [firstKind = stamp.extend({ kind: z.never() }), ...otherKinds] = Object.entries(EVENTS).map(([kind, event]) =>
  stamp.extend({ ...event.shape, kind: z.literal(kind) }),
);

const header = z.object({ format: z.literal(TRACE_FORMAT), version: z.int().min(1) });
const trace = header.extend({
  title: text,
  createdAt: time,
  writtenBy: text,
  apps: z.array(
    shape(
      { id: text, name: text, deviceName: text, state: text, notices: texts },
      { reason: text, platform: text, runtime: text },
    ),
  ),
  entries: z.array(z.discriminatedUnion('kind', [firstKind, ...otherKinds])),
  stills: z.array(z.object({ id: text, app: text, time, space: size, before: texts, after: texts })),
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
