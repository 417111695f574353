import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { ToolError } from '../../../base/errors.ts';
import { literal } from '../../../calls/flow-steps.ts';
import { Registry } from '../../../calls/registry.ts';
import { Vault } from '../../../vault/vault.ts';
import { TOOLS } from '../../index.ts';
import { checkMock } from '../../network/mock-spec.ts';
import { COMMANDS, UNSUPPORTED } from '../commands/index.ts';
import { escapePlaceholders, interpolate } from './expressions.ts';
import { LIMITS } from './flow.ts';
import { FlowLoader } from './load.ts';
import { matcherOf } from './pattern.ts';
import { writeFlow } from './write.ts';

const registry = new Registry(TOOLS);
const load = (yaml) => new FlowLoader(registry, process.cwd()).fromText(yaml);
const inputsOf = (flow) => flow.steps.map(({ command, input }) => [command, input]);
const SEEDED = { seed: 8, numRuns: 400 };

function loadFile(content) {
  const folder = mkdtempSync(path.join(tmpdir(), 'appglass-flow-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(path.join(folder, 'flow.yaml'), content);
  return new FlowLoader(registry, folder).fromFile('flow.yaml');
}

test("every command of Maestro's that is left out is refused by name", () => {
  for (const name of UNSUPPORTED.keys())
    expect(() => load(`- ${name}: x`)).toThrow(`Maestro's ${name} is not supported`);
});

test("a mock's body keeps each value as it was typed, also when the flow is written again", () => {
  const typed =
    'zip: 01234, tel: +4915, id: 1234567890123456789, price: 1.50, n: 7, hex: 0x1F, far: .inf, on: true, no: , t: "1"';
  const flow = load(`- mock: {url: /a, body: {${typed}}}`);
  for (const { steps } of [flow, load(writeFlow({ appId: 'a', steps: flow.steps }, new Vault(true)))])
    expect(checkMock(steps[0].input).body).toBe(
      '{"zip":"01234","tel":"+4915","id":1234567890123456789,"price":1.50,"n":7,"hex":"0x1F","far":".inf","on":true,"no":null,"t":"1"}',
    );
});

test('a flow is refused at the line where it passes a limit, and the rest is not read', () => {
  const broken = '\n]: "';
  expect(() => load('- back\n'.repeat(140_000) + broken)).toThrow(/:200\d: The flow has more than 2000 steps/);
  expect(() => load(`- repeat:\n    commands:\n${'    - back\n'.repeat(90_000)}${broken}`)).toThrow('2000 steps');
  expect(load(`- mock:\n    url: /a\n    body:\n      commands:\n${'      - 1\n'.repeat(2100)}`).steps).toHaveLength(1);
  expect(() => load('['.repeat(200_000) + broken)).toThrow('nested more than 40 deep');
  expect(() => load('- '.repeat(200_000) + broken)).toThrow('nested more than 40 deep');
  expect(() => load('- assertRequest: {url: /a, method: POST., count: 0}')).toThrow('not an HTTP method');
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

test('aliases cannot multiply a text or its expressions without bound', () => {
  const repeated = (text) => `- inputText: &text ${text}\n${'- inputText: *text\n'.repeat(300)}`;
  expect(() => load(repeated('x'.repeat(100_000)))).toThrow('characters of text');
  expect(() => load(repeated('${A}'.repeat(100)))).toThrow('more than 20000 expressions');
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
      const flow = loadFile(content);
      expect([flow.appId, flow.env, inputsOf(flow)]).toEqual(['a.b', { PIN: '0042' }, inputsOf(load(clean))]);
      expect(flow.steps[0].input).toEqual({ text: '007' });
    });

  test('a file in another encoding is refused, and not misread', () => {
    for (const content of [Buffer.from('- tapOn: Café', 'latin1'), Buffer.from('\uFEFF- back', 'utf16le')])
      expect(() => loadFile(content)).toThrow('is not UTF-8');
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
