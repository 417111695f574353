// What the probe sends unasked. Its binding is a global that the app can call with anything, so each report is parsed.
import type { UUID } from 'node:crypto';
import { z } from 'zod';
import { CUT_OFF_TOPIC, UPDATE_TOPIC, type HotUpdate } from '../../../shared/probe/builds.ts';
import { CONSOLE_TOPIC, type ConsoleLine } from '../../../shared/probe/console.ts';
import { HIT_TOPIC, type Hit } from '../../../shared/probe/debugger.ts';
import { LAPSED_TOPIC } from '../../../shared/probe/lifecycle.ts';
import { FATAL_TOPIC } from '../../../shared/probe/logbox.ts';
import { NETWORK_TOPIC, type NetworkReport } from '../../../shared/probe/network.ts';
import { FOCUS_TOPIC, PRESS_TOPIC, type Reaction } from '../../../shared/probe/screen.ts';
import { ACTIONS_TOPIC, type ActionsReport } from '../../../shared/probe/stores.ts';
import { WAKE_TOPIC } from '../../../shared/probe/timers.ts';
import type { Settled } from '../../../shared/probe/wire.ts';
import { parseJson } from '../../base/parse-json.ts';

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const texts = z.array(text);

/** Fields that the probe copies from the app's own objects. One of the wrong type is left out, and the rest are kept. */
function copied<Shape extends Record<string, z.ZodType>>(shape: Shape) {
  return z.record(text, z.unknown()).transform((fields) => {
    const kept = Object.entries(fields).flatMap(([name, value]) => {
      const parsed = Object.hasOwn(shape, name) ? shape[name]?.safeParse(value) : undefined;
      return parsed?.success ? [[name, parsed.data]] : [];
    });
    return Object.fromEntries(kept) as { [Name in keyof Shape]?: z.output<Shape[Name]> };
  });
}

/** One schema for each field of `Fields`, so that the compiler names a field that has none. */
type ShapeOf<Fields> = { [Name in keyof Fields]-?: z.ZodType<Fields[Name]> };

const consoleLine: z.ZodType<ConsoleLine> = z.object({
  type: text,
  args: z.array(z.object({ text, isString: flag.optional(), stacks: texts.optional() })),
  time: number,
  stack: text.optional().catch(undefined),
});

const hotUpdate: z.ZodType<HotUpdate> = z.object({
  id: number,
  ageMs: number,
  isInitial: flag,
  outcome: z.enum(['compiling', 'applying', 'applied', 'reloading', 'held', 'failed', 'threw', 'unseen']),
  files: texts,
  notRun: texts,
  detail: text.optional().catch(undefined),
  error: copied({
    type: text,
    message: text,
    filename: text,
    lineNumber: number,
    column: number,
    originModulePath: text,
  }).optional(),
  bundled: texts.optional(),
} satisfies ShapeOf<HotUpdate>);

const headers = z.record(text, z.coerce.string());
const formPart = copied({ name: z.coerce.string(), value: text, fileName: text, contentType: text, bytes: number });
const body = copied({
  text,
  base64: text,
  parts: z.array(formPart.transform((part) => ({ name: '', ...part }))),
  bytes: number,
  contentType: text,
  truncated: flag,
  note: text,
});

const networkReport = copied({
  id: number,
  method: text,
  url: text,
  state: z.enum(['pending', 'streaming', 'done', 'failed']),
  startedAt: number,
  requestHeaders: headers,
  wireHeaders: headers,
  requestBody: body,
  status: number,
  responseHeaders: headers,
  responseBody: body,
  chunk: body,
  frame: z.object({ sent: flag, atMs: number, text: text.optional(), bytes: number.optional().catch(undefined) }),
  waitMs: number,
  durationMs: number,
  heldMs: number.nullable(),
  error: text,
  finalUrl: text,
  redirects: z.array(z.object({ status: number, url: text })),
  operation: text,
  mockedBy: text,
  alsoMockedBy: z.array(text),
  stoppedOperations: z.array(number),
  sentUrl: text,
  condition: z.enum(['offline', 'slow']),
  mockNote: text,
  sentBy: text,
  stack: text,
} satisfies ShapeOf<NetworkReport>).refine((news) => news.id !== undefined) as z.ZodType<NetworkReport>;

const press: z.ZodType<Reaction> = z.object({ event: z.enum(['onPress', 'onLongPress']), keys: texts });

const hit: z.ZodType<Hit> = z.object({ id: text, values: text.optional(), isGivenUp: flag.optional() });

const reduxActions: z.ZodType<ActionsReport> = z.array(
  z.object({ type: text, store: text, payload: z.unknown().optional(), changed: texts, count: number.optional() }),
);

/** A report under an id that the engine made up: a promise's outcome, or null as a mere signal. */
const outcome: z.ZodType<Settled> = z.union([
  z.object({ error: z.object({ message: text, stack: text.optional().catch(undefined) }) }),
  z.strictObject({ value: z.unknown().optional() }),
  z.null().transform(() => ({})),
]);

const SCHEMAS = {
  [CONSOLE_TOPIC]: consoleLine,
  [NETWORK_TOPIC]: networkReport,
  [UPDATE_TOPIC]: hotUpdate,
  [CUT_OFF_TOPIC]: z.null(),
  [PRESS_TOPIC]: press,
  [FOCUS_TOPIC]: z.null(),
  [ACTIONS_TOPIC]: reduxActions,
  [HIT_TOPIC]: hit,
  [FATAL_TOPIC]: text,
  [WAKE_TOPIC]: number,
  [LAPSED_TOPIC]: z.null(),
  route: z.array(text.max(200)).min(1).max(20),
};
type Topic = keyof typeof SCHEMAS;

/** Each topic's data, as the events of an emitter. */
export type Reports = { [Name in Topic]: [z.output<(typeof SCHEMAS)[Name]>] } & { [id: UUID]: [Settled] };

export type Report =
  { [Name in keyof Reports]: { topic: Name; data: Reports[Name][0] } }[Topic] | { topic: UUID; data: Settled };

const envelope = z.object({ topic: text, data: z.unknown() });
const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Undefined for anything that the probe would not have sent. */
export function parseReport(payload: string): Report | undefined {
  const { topic = '', data } = envelope.safeParse(parseJson(payload)).data ?? {};
  const schema = Object.hasOwn(SCHEMAS, topic) ? SCHEMAS[topic as Topic] : ID.test(topic) ? outcome : undefined;
  const parsed = schema?.safeParse(data);
  return parsed?.success ? ({ topic, data: parsed.data } as Report) : undefined;
}
