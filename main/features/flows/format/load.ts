import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isScalar, isSeq } from 'yaml';
import { z } from 'zod';
import { hasCode, messageOf, ToolError } from '../../../base/errors.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { cut, nearest, quote } from '../../../base/text.ts';
import { isRecord, parseArguments } from '../../../calls/arguments.ts';
import type { Registry } from '../../../calls/registry.ts';
import { COMMANDS, UNSUPPORTED } from '../commands/index.ts';
import { refuseFlowRunner } from '../commands/calls.ts';
import { checkExpressions, expressionsIn, mapStrings } from './expressions.ts';
import { integer, oneOrMany, text, variables } from './fields.ts';
import { badFlow, FORMAT_VERSION, LIMITS, type Body, type Data, type Flow, type Place, type Step } from './flow.ts';
import { findProblem } from './validate.ts';
import { tooManySteps, YamlSource } from './yaml-source.ts';

const HOOKS = ['onFlowStart', 'onFlowComplete'];
const STEP_HINT = 'Write each step as "- command: value", with its options indented below it.';

/** Maestro lets a header carry any other key, so we do too. */
const header = z.looseObject({
  appId: text.optional(),
  url: text.optional(),
  name: text.optional(),
  tags: oneOrMany(text).default([]),
  env: variables.default({}),
  appglass: integer(1, 1000).optional(),
});

/** Gives a failure the place in the flow that caused it. */
export function at<T>(place: Place, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ToolError ? badFlow(place, error.message, error.hint) : error;
  }
}

function readText(file: string): string {
  const refuse = (problem: string, hint: string) => new ToolError('bad_flow', `${file} ${problem}`, { hint });
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw refuse('is not a file.', 'Name one flow file.');
    if (stats.size > LIMITS.fileBytes)
      throw refuse(`is larger than ${LIMITS.fileBytes} bytes.`, 'Split it, and join the parts with runFlow.');
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    if (error instanceof ToolError) throw error;
    if (hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw refuse('is not UTF-8 text.', 'Save it as UTF-8.');
    throw refuse(
      hasCode(error, 'ENOENT') ? 'does not exist.' : `cannot be read: ${messageOf(error)}`,
      'Check the path. A subflow is looked for from the folder of the flow that names it.',
    );
  }
}

/** Reads a flow with all its subflows and checks it whole, so that a mistake is found before any step has run. */
export class FlowLoader {
  /** The real paths of the files being read, outermost first. */
  readonly #open: string[] = [];
  readonly #sources = new Map<string, YamlSource>();
  #steps = 0;
  #textChars = 0;
  #expressions = 0;

  constructor(
    private readonly registry: Registry,
    private readonly cwd: string,
  ) {}

  fromText(yaml: string): Flow {
    if (Buffer.byteLength(yaml) > LIMITS.fileBytes)
      throw badFlow(
        { file: 'yaml', line: 1 },
        `The flow is larger than ${LIMITS.fileBytes} bytes.`,
        'Split it into files, and join them with runFlow.',
      );
    return this.#flow(new YamlSource(yaml.replace(/^\uFEFF/, ''), 'yaml'), this.cwd, 0, 'flow');
  }

  fromFile(given: string, depth = 0, from?: Place): Flow {
    const file = resolveGiven(given, this.cwd);
    const read = () => readText(file);
    const source = this.#sources.get(file) ?? new YamlSource(from ? at(from, read) : read(), this.#shown(file));
    this.#sources.set(file, source);
    const real = realpathSync(file);
    if (from && this.#open.includes(real)) {
      const cycle = [...this.#open.slice(this.#open.indexOf(real)), real].map((each) => this.#shown(each));
      throw badFlow(from, `These flows run each other in a cycle: ${cycle.join(' -> ')}.`, 'Use repeat for a loop.');
    }
    this.#open.push(real);
    const flow = this.#flow(source, path.dirname(file), depth, path.parse(file).name);
    this.#open.pop();
    return { ...flow, path: file };
  }

  #shown(file: string): string {
    const relative = path.relative(this.cwd, file);
    return relative.startsWith('..') ? file : relative;
  }

  #flow(source: YamlSource, folder: string, depth: number, defaultName: string): Flow {
    const [first, second, third] = source.documents;
    if (third)
      throw badFlow(source.placeOf(third), 'A flow has one header and one list of steps.', 'Remove the second "---".');
    const [head, list] = second ? [first, second] : [undefined, first];
    const settings = head ? source.entries(head) : new Map<string, never>();
    if (!settings)
      throw badFlow(
        source.placeOf(head),
        'The header must be a map, such as "appId: com.example.app".',
        'Put the steps after the "---".',
      );
    const data = Object.fromEntries(
      [...settings].flatMap(([key, { value }]) => (HOOKS.includes(key) ? [] : [[key, source.toData(value)]])),
    );
    this.#count(data, source.placeOf(head));
    const { data: parsed, error } = header.safeParse(data);
    if (!parsed) {
      const { path: where, message } = error.issues[0] as z.core.$ZodIssue;
      throw badFlow(source.placeWithin(head, where), `${where.join('.')} ${message}.`, 'Correct the header.');
    }
    const { appId, url, name = defaultName, tags, env, appglass = FORMAT_VERSION } = parsed;
    if (appglass > FORMAT_VERSION)
      throw badFlow(
        source.placeWithin(head, ['appglass']),
        `This flow is in format ${appglass}, and this Appglass reads up to ${FORMAT_VERSION}.`,
        'Update Appglass.',
      );
    for (const key of ['appId', 'url', 'env']) at(source.placeWithin(head, [key]), () => checkExpressions(data[key]));
    const [onStart = [], onComplete = []] = HOOKS.map((hook) =>
      settings.has(hook) ? this.#list(source, settings.get(hook)?.value, folder, depth) : [],
    );
    return {
      name,
      file: source.file,
      appId,
      url,
      tags,
      env,
      onStart,
      steps: this.#list(source, list, folder, depth),
      onComplete,
    };
  }

  #list(source: YamlSource, node: unknown, folder: string, depth: number): Step[] {
    const list = source.resolve(node);
    if (!isSeq(list) || !list.items.length)
      throw badFlow(
        source.placeOf(node),
        'Expected a list of steps.',
        `${STEP_HINT} A header goes first, ended by a line "---".`,
      );
    return list.items.map((item) => this.#step(source, item, folder, depth));
  }

  #step(source: YamlSource, node: unknown, folder: string, depth: number): Step {
    const place = source.placeOf(node);
    if (++this.#steps > LIMITS.steps) throw tooManySteps(place);
    const bare = source.resolve(node);
    const [first, extra] = isScalar(bare)
      ? [[bare.source ?? '', { value: undefined }] as const]
      : (source.entries(node) ?? []);
    if (!first?.[0]) throw badFlow(place, 'This step names no command.', STEP_HINT);
    const [word, { value }] = first;
    if (extra)
      throw badFlow(
        source.placeOf('key' in extra[1] ? extra[1].key : node),
        `${extra[0]} is indented like a second command in the step ${word}.`,
        STEP_HINT,
      );
    const isTool = !COMMANDS.has(word) && this.registry.find(word);
    const name = isTool ? 'call' : word;
    const command = COMMANDS.get(name);
    if (!command) throw this.#unknown(place, word);

    const options = command.hasSteps ? source.entries(value) : undefined;
    const data = options
      ? Object.fromEntries(
          [...options].flatMap(([key, pair]) => (key === 'commands' ? [] : [[key, source.toData(pair.value)]])),
        )
      : source.toData(value, command.isTyped, isTool ? ['args'] : []);
    const input = isTool
      ? { tool: word, args: data }
      : typeof data === 'string' && command.short
        ? { [command.short]: data }
        : (data ?? {});
    if (!isRecord(input))
      throw badFlow(
        place,
        `${word} takes options by name, not ${Array.isArray(input) ? 'a list' : 'a plain value'}.`,
        STEP_HINT,
      );
    this.#count(input, place);
    const problem = findProblem(word, command.input, input);
    if (problem)
      throw badFlow(
        value && !isScalar(value) ? source.placeWithin(value, problem.path) : place,
        problem.message,
        `${word} takes ${Object.keys(command.input.shape).join(', ')}.`,
      );
    at(place, () => checkExpressions(input));
    if (!JSON.stringify(input).includes('${'))
      at(place, () => (name === 'call' ? this.#checkCall(input) : command.check?.(command.input.parse(input))));
    const step: Step = { ...place, command: name, input, folder };
    return command.hasSteps
      ? { ...step, inner: this.#inner(source, step, options?.get('commands')?.value, depth + 1) }
      : step;
  }

  #inner(source: YamlSource, step: Step, commands: unknown, depth: number): Body {
    const {
      command,
      input: { file },
      folder,
    } = step;
    if (depth > LIMITS.nesting)
      throw badFlow(step, `Steps are nested more than ${LIMITS.nesting} deep.`, 'Flatten the flow.');
    if (Boolean(commands) === Boolean(file))
      throw badFlow(
        step,
        `${command} needs ${command === 'repeat' ? 'commands' : 'either file or commands'}.`,
        STEP_HINT,
      );
    if (typeof file !== 'string')
      return { env: {}, onStart: [], steps: this.#list(source, commands, folder, depth), onComplete: [] };
    if (file.includes('${'))
      throw badFlow(
        step,
        'The path of a subflow cannot hold a variable.',
        'Use one runFlow with `when` for each file.',
      );
    // The path is made absolute, so that the step means the same when it is written somewhere else.
    return this.fromFile((step.input.file = resolveGiven(file, folder)), depth, step);
  }

  /** Aliases and subflows repeat a text, so a small file can hold more than the engine could work through. */
  #count(data: unknown, place: Place): void {
    const tooLarge = (what: string) =>
      badFlow(place, `The flow has more than ${what}, subflows included.`, 'Split it into several flows.');
    mapStrings(data, (each) => {
      this.#textChars += each.length;
      if (this.#textChars > LIMITS.textChars) throw tooLarge(`${LIMITS.textChars} characters of text`);
      this.#expressions += expressionsIn(each).length;
      if (this.#expressions > LIMITS.expressions) throw tooLarge(`${LIMITS.expressions} expressions`);
    });
  }

  #checkCall({ tool: name, args = {} }: Data): void {
    const tool = this.registry.get(String(name));
    refuseFlowRunner(tool.name);
    parseArguments(tool, this.registry.schemaOf(tool), args);
  }

  #unknown(place: Place, word: string): ToolError {
    const instead = UNSUPPORTED.get(word);
    if (instead) return badFlow(place, `Maestro's ${word} is not supported.`, instead);
    return badFlow(
      place,
      `There is no command ${quote(cut(word, 60))}.`,
      `The nearest are ${nearest(word, COMMANDS.keys()).join(', ')}. ${STEP_HINT}`,
    );
  }
}
