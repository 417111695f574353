import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect } from 'vitest';
import { stringify } from 'yaml';
import { ToolError } from '../../main/base/errors.ts';
import { Registry } from '../../main/calls/registry.ts';
import { toJUnit } from '../../main/cli/flow/junit.ts';
import { COMMANDS, UNSUPPORTED } from '../../main/features/flows/commands/index.ts';
import { escapePlaceholders, interpolate } from '../../main/features/flows/format/expressions.ts';
import { LIMITS } from '../../main/features/flows/format/flow.ts';
import { FlowLoader } from '../../main/features/flows/format/load.ts';
import { writeFlow } from '../../main/features/flows/format/write.ts';
import { literal } from '../../main/calls/flow-steps.ts';
import { matcherOf } from '../../main/features/flows/format/pattern.ts';
import { TOOLS } from '../../main/features/index.ts';
import { Vault } from '../../main/vault/vault.ts';
import { isolatedEnv } from '../support/engine.ts';
import { test } from '../support/test.ts';
import { failureOf, flowCommand, folderWith } from './support.ts';

const registry = new Registry(TOOLS);
const load = (yaml) => new FlowLoader(registry, process.cwd()).fromText(yaml);
const inputsOf = (flow) => flow.steps.map(({ command, input }) => [command, input]);
const SEEDED = { seed: 8, numRuns: 400 };

describe('a flow is checked whole before any step runs', () => {
  test('each mistake is named with its line', async ({ mcp, engine }) => {
    const mistakes = {
      '- back\n- tapon: Pay': /yaml:2: There is no command "tapon"\.\nNext: The nearest are tapOn/,
      '- back\n- tapOn: "Pay\n': /yaml:\d: This is not valid YAML/,
      '- tapOn:\n\tid: pay': /yaml:2: This is not valid YAML: Tabs/,
      '- tapOn:\n    text: Pay\n    indx: 1': /yaml:3: tapOn has no option "indx"\. The nearest is index/,
      '- tapOn:\n    below:\n      idd: a': /yaml:3: tapOn\.below has no option "idd"/,
      '- tapOn:\n  id: pay': /yaml:2: id is indented like a second command/,
      '- tapOn:\n    id: a\n    id: b': /yaml:3: id is given twice/,
      '- tapOn': /yaml:1: tapOn needs text, id or another selector/,
      '- tapOn: [a]': /takes options by name, not a list/,
      '- tapOn: {point: "50%, 120%"}': /tapOn\.point must be/,
      '- tapOn:\n    index: 1\n    id: #pay': /yaml:3: tapOn\.id has no value/,
      '```yaml\n- back\n```': /Remove the Markdown fence/,
      '- inputText: #1': /inputText\.text is missing/,
      '- inputText: !secret': /yaml:1: This is not valid YAML/,
      '- assertVisible: "(?!x).*"': /yaml:1: .*lookaround/,
      '- swipe: {direction: sideways}': /must be one of up, down, left, right/,
      '- extendedWaitUntil: {visible: a, timeout: 5s}': /timeout must be a number/,
      '- back\n- runScript: a.js': /yaml:2: Maestro's runScript is not supported/,
      '- inputText: ${Date.now()}': /yaml:1: \$\{Date\.now\(\)\} is a script/,
      '- back\n- inputText: ${EMAIL}': /yaml:2: \$\{EMAIL\} has no value/,
      '- back\n- inputFromVault: pin': /yaml:2: The secret pin has no value\.\nNext: .*APPGLASS_SECRET_PIN/,
      '- back\n- tap: {txt: Pay}': /yaml:2: Unknown argument "txt"/,
      '- run_flow: {path: a.yaml}': /cannot call run_flow/,
      '- mock: {status: 500}': /yaml:1: A mock needs/,
      '- repeat: {times: 2}': /repeat needs commands/,
      '- runFlow: missing.yaml': /yaml:1: .*missing\.yaml does not exist/,
      'appId: a\n- back': /yaml:2: This is not valid YAML/,
      'appId: a': /Expected a list of steps/,
      '': /Expected a list of steps/,
      'appglass: 2\n---\n- back': /yaml:1: This flow is in format 2, and this Appglass reads up to 1/,
    };
    for (const [yaml, message] of Object.entries(mistakes))
      expect(await failureOf(mcp.call('run_flow', { yaml })), yaml).toMatchObject({
        code: 'bad_flow',
        text: expect.stringMatching(message),
      });
    expect(engine.services.timeline.list('call').filter(({ parent }) => parent)).toEqual([]);
  });

  test("every command of Maestro's that is left out is refused by name", () => {
    for (const name of UNSUPPORTED.keys())
      expect(() => load(`- ${name}: x`)).toThrow(`Maestro's ${name} is not supported`);
  });

  test('a cycle names its files and line, through a link too', async ({ mcp }) => {
    using folder = folderWith({
      'a.yaml': '- runFlow: sub/b.yaml',
      'sub/b.yaml': '- back\n- retry:\n    file: ../link.yaml',
    });
    symlinkSync(folder.at('a.yaml'), folder.at('link.yaml'));
    const { text } = await failureOf(mcp.call('run_flow', { path: folder.at('a.yaml') }));
    expect(text).toMatch(/b\.yaml:2: These flows run each other in a cycle: .*a\.yaml -> .*b\.yaml -> .*a\.yaml/);
  });

  test('what is past a limit is refused', () => {
    const nested = (depth) => (depth ? [{ repeat: { times: 1, commands: nested(depth - 1) } }] : ['back']);
    const aliases = Array.from(
      { length: 12 },
      (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`).join()}]`,
    );
    expect(load(stringify(nested(LIMITS.nesting))).steps).toHaveLength(1);
    expect(() => load(stringify(nested(LIMITS.nesting + 1)))).toThrow('nested more than 10 deep');
    expect(() => load('- back\n'.repeat(LIMITS.steps + 1))).toThrow('more than 2000 steps');
    expect(() => load(`- inputText: ${'x'.repeat(LIMITS.fileBytes)}`)).toThrow('larger than');
    expect(() => load(`l0: &l0 x\n${aliases.join('\n')}\n---\n- back`)).toThrow('more than 100000 values');
    expect(() => load('- tapOn: &self {below: *self}')).toThrow('nested more than 40 deep');
    expect(() => load('['.repeat(100_000))).toThrow(ToolError);
  });
});

describe('files as people save them', () => {
  const clean =
    'appId: a.b\nenv:\n  PIN: "0042"\n---\n- inputText: "007"\n- tapOn: "1.50"\n- assertVisible: "no"\n- tapOn:\n    id: "1e3"\n    index: "1"\n- back\n';
  const saved = {
    'with a BOM': `\uFEFF${clean}`,
    'with CRLF': clean.replaceAll('\n', '\r\n'),
    'with CR alone': clean.replaceAll('\n', '\r'),
    'with comments': `# Checkout\n${clean.replaceAll('\n', ' # why\n\n')}`,
    'with nothing quoted': clean.replaceAll('"', ''),
    'with document marks around it': `---\n${clean}---\n`,
    'with a colon after a bare command': clean.replace('- back', '- back:'),
  };
  for (const [how, content] of Object.entries(saved))
    test(`a flow ${how} means the same`, () => {
      using folder = folderWith({ 'flow.yaml': content });
      const flow = new FlowLoader(registry, folder.path).fromFile('flow.yaml');
      expect([flow.appId, flow.env, inputsOf(flow)]).toEqual(['a.b', { PIN: '0042' }, inputsOf(load(clean))]);
      expect(flow.steps[0].input).toEqual({ text: '007' });
    });

  test('a file in another encoding is refused, and not misread', () => {
    using folder = folderWith({
      'latin.yaml': Buffer.from('- tapOn: Café', 'latin1'),
      'wide.yaml': Buffer.from('\uFEFF- back', 'utf16le'),
    });
    for (const name of ['latin.yaml', 'wide.yaml'])
      expect(() => new FlowLoader(registry, folder.path).fromFile(name)).toThrow('is not UTF-8');
  });
});

describe('properties', () => {
  const loadsOrExplains = (yaml) => {
    try {
      expect(load(yaml).steps.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toMatchObject({ code: 'bad_flow', message: expect.stringMatching(/^yaml:\d+: /) });
    }
  };

  test('any damage to a flow gives a flow, or an error with a line', () => {
    const whole =
      'appId: a\nenv: {A: &a b}\n---\n- tapOn:\n    text: *a\n    below: {id: "x${A}"}\n- repeat:\n    times: 2\n    commands:\n      - mock: {url: /a, body: [1]}\n- tap: {x: 1, y: 2}\n';
    const piece = fc.oneof(
      fc.constantFrom(...':-{}[]&*!|>#%?"\'\n\t '.split(''), '---', '${', '__proto__', '<<: '),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const edits = fc.array(fc.tuple(fc.nat(whole.length), fc.nat(6), piece), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(edits, (list) =>
        loadsOrExplains(
          list.reduce((text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length), whole),
        ),
      ),
      SEEDED,
    );
  });

  test('any value under any command gives a flow, or an error with a line', () => {
    const step = fc
      .constantFrom(...COMMANDS)
      .chain(([name, { input }]) =>
        fc
          .oneof(
            fc.jsonValue({ maxDepth: 2 }),
            fc.dictionary(fc.constantFrom(...Object.keys(input.shape)), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 }),
          )
          .map((value) => ({ [name]: value })),
      );
    fc.assert(
      fc.property(step, (value) => loadsOrExplains(stringify([value]))),
      SEEDED,
    );
  });

  test('any text survives being recorded, saved and read again', () => {
    const text = fc
      .array(
        fc.oneof(
          fc.string({ unit: 'grapheme', maxLength: 4 }),
          fc.constantFrom('${A}', '\\', '$', '(', '007', ': ', '\n', 'no', '~'),
        ),
        { minLength: 1, maxLength: 5 },
      )
      .map((parts) => parts.join(''))
      .filter(Boolean);
    fc.assert(
      fc.property(text, (shown) => {
        const steps = [
          ['inputText', shown],
          ['tapOn', literal(shown)],
        ].map(([command, value]) => ({ command, input: { text: escapePlaceholders(value) } }));
        const [typed, tapped] = load(writeFlow({ steps }, new Vault(false))).steps.map(({ input }) =>
          interpolate(input.text, new Map()),
        );
        expect(typed).toBe(shown);
        expect(matcherOf(tapped as string)(shown)).toBe(true);
      }),
      SEEDED,
    );
  });
});

test("text is matched by Maestro's rules", () => {
  const cases: [string, string, boolean][] = [
    ['pay', 'PAY', true],
    ['Pay', 'Pay now', false],
    ['Pay.*', 'Pay\nnow', true],
    ['Pay now', 'Pay\nnow', true],
    ['Cart (1)', 'Cart (1)', true],
    ['$5.00', '$5.00', true],
    ['+ add', '+ Add', true],
    ['5 €', '5\u00a0€', true],
    ['Yes|No', 'no', true],
    ['(a+)+$', `${'a'.repeat(5000)}!`, false],
  ];
  for (const [pattern, text, matches] of cases) expect(matcherOf(pattern)(text), pattern).toBe(matches);
});

test('expressions mean what they do in JavaScript', () => {
  const variables = new Map([
    ['A', '5'],
    ['maestro.platform', 'ios'],
  ]);
  expect(
    interpolate(
      '${B || "x"} ${A == 5} ${A === 5} ${A + 1} ${A > 10} ${maestro.platform == "ios" ? 1 : 2} \\${A}',
      variables,
    ),
  ).toBe('x true false 51 false 1 ${A}');
});

test("an app's text stays text in a JUnit report", () => {
  const xml = toJUnit([
    { name: 'a "b" <c>', file: 'a&b.yaml', durationMs: 1500, log: '', failure: ']]></failure>\u001b[31m & 東京' },
  ]);
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(new XMLParser({ ignoreAttributes: false }).parse(xml).testsuites.testsuite.testcase).toMatchObject({
    '@_name': 'a "b" <c>',
    '@_time': '1.500',
    failure: { '#text': ']]></failure>\uFFFD[31m & 東京' },
  });
});

test('the command line names every wrong flow of a folder, and exits 2 when nothing can run', async () => {
  using folder = folderWith({
    'bad/a.yaml': '- tapon: x',
    'bad/b.yml': '\n- evalScript: x',
    'good/a.yaml': '- back',
    'good/config.yaml': 'flows: []',
  });
  const options = { cwd: folder.path, env: isolatedEnv(folder.at('home')) };
  expect(await flowCommand(['run', 'bad'], options)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/a\.yaml:1: .*\n.*b\.yml:2: /),
  });
  expect(await flowCommand(['check', 'good'], options)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ok good.a\.yaml: 1 step\n$/),
  });
  expect(await flowCommand(['run', 'good'], options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No app or device was found'),
  });
});
