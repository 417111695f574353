import { z } from 'zod';
import { cut, offMargin } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { device, MAX_REQUESTED_CHARS, milliseconds, size, verbose } from '../../../calls/common-arguments.ts';
import { plain } from '../../../../shared/phrases.ts';

const DEFAULT_WAIT_MS = 10_000;
const MAX_CODE_CHARS = 200_000;
/** The app sends more than is shown, so that a secret at the cut is still whole when it is redacted. */
const REDACTION_MARGIN_CHARS = 8000;

const code = z.string().max(MAX_CODE_CHARS).optional();

export const executeInApp = defineTool({
  name: 'execute_in_app',
  group: 'state',
  description:
    'Run JavaScript (Dart in Flutter) in the app, once. Statements, await and require("loaded module") work; the last expression is the result.',
  effect: 'change',
  listed: true,
  destructive: true,
  input: z.strictObject({
    expression: code,
    code: code.describe('Same as expression'),
    script: code.describe('Same as expression'),
    collect: z.string().optional().describe('Handle of a promise that was still pending'),
    timeoutMs: milliseconds.optional(),
    waitMs: milliseconds.optional().describe('With collect'),
    awaitPromise: z.boolean().default(true),
    maxResultLength: size.default(2000),
    verbose,
    device,
  }),
  effectOf: ({ collect }) => (collect ? 'read' : 'change'),
  timeoutMs: ({ timeoutMs, waitMs }) => (waitMs ?? timeoutMs ?? DEFAULT_WAIT_MS) + 20_000,
  phrase: ({ expression, code, script }) => ['Evaluate', plain(expression ?? code ?? script)],
  async run(input, { app, call }) {
    const sources = [input.expression, input.code, input.script].filter((source) => source !== undefined);
    const [source] = sources;
    if (sources.length + Number(input.collect !== undefined) !== 1)
      throw badArguments(
        'execute_in_app needs either code to run or a handle to collect.',
        'Give expression, or collect.',
      );
    const runtime = app().needRuntime();
    const waitMs = input.waitMs ?? input.timeoutMs ?? DEFAULT_WAIT_MS;
    const maxChars = input.verbose ? MAX_REQUESTED_CHARS : input.maxResultLength;
    const outcome = await (source === undefined
      ? runtime.collect(input.collect ?? '', waitMs, call)
      : runtime.evaluate(
          source,
          { awaitPromise: input.awaitPromise, waitMs, maxChars: maxChars + REDACTION_MARGIN_CHARS },
          call,
        ));
    return { outcome, maxChars };
  },
  present({ outcome, maxChars }, _input, { vault }) {
    if ('handle' in outcome)
      return `The promise is still pending. Do not run the code again; get its result with {collect: "${outcome.handle}"}.`;
    return {
      text: cut(offMargin(vault.redact(outcome.text)), maxChars, 'raise maxResultLength'),
      maxChars: maxChars + 100,
    };
  },
});
