import { z } from 'zod';
import { ToolError } from '../../../base/errors.ts';
import { cut } from '../../../base/text.ts';
import { defineTool, type ToolContext } from '../services.ts';
import type { DartRuntime } from '../../../runtimes/flutter/dart-runtime.ts';
import type { DartSession } from '../../../runtimes/flutter/dart-session.ts';
import { adviceFor } from '../../../runtimes/flutter/reload.ts';
import { milliseconds } from '../../../calls/common-arguments.ts';
import { asJson, lastPart, MAX_TEXT_CHARS, session_id, stateOf } from '../result.ts';

const ATTACH_WAIT_MS = 20_000;
const FUTURE_WAIT_MS = 10_000;
const MAX_CODE_CHARS = 200_000;
const MAX_EXCERPT_CHARS = 4000;
/** Escaping can double a text, and the JSON must still fit. */
const MAX_VALUE_CHARS = MAX_TEXT_CHARS / 2;

export const endpointsOf = ({ address, devtoolsUrl }: DartSession) =>
  address && { ws_url: address.wsUrl, http_url: address.httpUrl, devtools_url: devtoolsUrl };

/** The app that a terminal runs, waiting up to `waitMs` for its address. It may have ended since. */
export async function runtimeIn(
  id: string,
  waitMs: number,
  { terminals, dartApps, call }: ToolContext,
): Promise<DartRuntime> {
  const terminal = terminals.get(id);
  const session = dartApps.sessionOf(terminal);
  await terminal.flush();
  const address = await call.until(session, 'changed', () => session.address ?? (terminal.exit && null), waitMs);
  if (!address)
    throw new ToolError(
      'no_vm',
      `${terminal.id} has ${terminal.exit ? `exited with code ${terminal.exit.code} and ` : ''}printed no Dart VM service address. It ends:\n${terminal.screen.tail(8)}`,
      {
        hint: 'It needs `flutter run` in debug mode, or `dart run --enable-vm-service`. rc_flutter_connect waits for a build.',
      },
    );
  if (!address.isLocal)
    throw new ToolError('no_vm', `${address.origin} is on another machine, so it was not attached.`, {
      hint: 'If it is yours, give connect_app its url.',
    });
  if (session.failure) void session.connect();
  const outcome = await call.until(
    session,
    'changed',
    () => session.runtime ?? session.failure,
    Math.max(waitMs, ATTACH_WAIT_MS),
  );
  if (outcome instanceof Error) throw outcome;
  if (outcome) return outcome;
  throw new ToolError('no_vm', `The Dart VM at ${address.origin} has not answered yet.`, {
    hint: 'Try again; rc_read_screen shows how far it is.',
  });
}

export const rcFlutterEndpoints = defineTool({
  name: 'rc_flutter_endpoints',
  group: 'flutter',
  description: 'The VM service and DevTools addresses that a terminal has printed.',
  effect: 'read',
  input: z.strictObject({ session_id, wait_ms: milliseconds.default(0) }),
  timeoutMs: ({ wait_ms }) => wait_ms + ATTACH_WAIT_MS,
  async run(input, { terminals, dartApps, call }) {
    const terminal = terminals.get(input.session_id);
    const session = dartApps.sessionOf(terminal);
    await call.until(session, 'changed', () => session.address ?? terminal.exit, input.wait_ms);
    return { found: session.address !== undefined, ...endpointsOf(session), ...stateOf(terminal) };
  },
  present: asJson,
});

export const rcFlutterConnect = defineTool({
  name: 'rc_flutter_connect',
  group: 'flutter',
  description:
    'Wait until the Flutter or Dart app in a terminal is built and attached. It attaches by itself; the common tools then work on it.',
  effect: 'read',
  readOnly: false,
  input: z.strictObject({
    session_id,
    wait_ms: milliseconds.default(180_000),
    subscribe: z.boolean().default(true).describe('False: your drains collect nothing'),
  }),
  timeoutMs: ({ wait_ms }) => 2 * (wait_ms + ATTACH_WAIT_MS),
  async run(input, context) {
    const { terminals, dartApps, timeline, caller, call } = context;
    const runtime = await runtimeIn(input.session_id, input.wait_ms, context);
    const isolate = await runtime.isolate(call);
    const { id: app } = runtime.identity;
    for (const stream of ['flutter-errors', 'flutter-logs']) {
      if (!input.subscribe) timeline.moveCursor(caller, stream, app, Infinity);
      else if (timeline.cursor(caller, stream, app) === Infinity) timeline.moveCursor(caller, stream, app);
    }
    return {
      connected: true,
      app,
      ws_url: dartApps.sessionOf(terminals.get(input.session_id)).address?.wsUrl,
      main_isolate_id: isolate.id,
      subscribed: input.subscribe,
    };
  },
  present: asJson,
});

export const rcFlutterHotReload = defineTool({
  name: 'rc_flutter_hot_reload',
  group: 'flutter',
  description: 'Hot reload the app in a terminal. reload_app does the same, and hot restart too.',
  effect: 'change',
  input: z.strictObject({ session_id, timeout_ms: milliseconds.default(15_000) }),
  timeoutMs: ({ timeout_ms }) => 2 * (timeout_ms + ATTACH_WAIT_MS),
  async run({ timeout_ms, ...input }, context) {
    const { terminals, dartApps, vault, call } = context;
    const session = dartApps.sessionOf(terminals.get(input.session_id));
    const result = await runtimeIn(input.session_id, 0, context).then(
      async (runtime) => {
        await context.takeTurn(context.apps.of(runtime));
        return runtime.hotReload(false, timeout_ms, call);
      },
      (error: unknown) => {
        // flutter can reload even when we cannot reach the VM.
        if (session.console && session.address) return session.console.reload(false, timeout_ms, call);
        throw error;
      },
    );
    if (result.success) return { success: true, libraries_reloaded: result.libraries, duration_ms: result.durationMs };
    const { reason, excerpt } = vault.redactData(result);
    return {
      success: false,
      reason: cut(reason, MAX_EXCERPT_CHARS),
      console_excerpt: excerpt && lastPart(excerpt, '', MAX_EXCERPT_CHARS).text,
      next: adviceFor(result),
    };
  },
  present: (data) => ({ text: asJson(data), errorCode: data.success ? undefined : 'reload_failed' }),
});

export const rcFlutterEval = defineTool({
  name: 'rc_flutter_eval',
  group: 'flutter',
  description: 'Evaluate Dart in the app of a terminal, as execute_in_app does. The code can change the app.',
  effect: 'change',
  destructive: true,
  input: z.strictObject({ session_id, expression: z.string().min(1).max(MAX_CODE_CHARS) }),
  timeoutMs: () => FUTURE_WAIT_MS + 2 * ATTACH_WAIT_MS,
  async run(input, context) {
    const { vault, call } = context;
    const runtime = await runtimeIn(input.session_id, 0, context);
    const shorten = (text: string) => cut(vault.redact(text), MAX_VALUE_CHARS, 'execute_in_app can show more');
    try {
      const value = await runtime.evaluateDart(
        input.expression,
        { awaitPromise: true, waitMs: FUTURE_WAIT_MS, maxChars: MAX_TEXT_CHARS },
        call,
      );
      if ('handle' in value) return { kind: 'Pending', next: `execute_in_app {collect: "${value.handle}"}` };
      return {
        kind: 'Instance',
        instance_kind: value.kind,
        valueAsString: shorten(value.text),
        eval_target_lib: value.library,
      };
    } catch (error) {
      if (!(error instanceof ToolError) || !['compile_error', 'threw'].includes(error.code)) throw error;
      const eval_kind = error.code === 'threw' ? 'UnhandledException' : 'CompilationError';
      return { errorCode: error.code, kind: 'Error', eval_kind, eval_error: shorten(error.message), next: error.hint };
    }
  },
  present: ({ errorCode, ...shown }) => ({ text: asJson(shown), errorCode }),
});
