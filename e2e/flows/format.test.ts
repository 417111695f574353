import { symlinkSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { isolatedEnv } from '../support/engine.ts';
import { test } from '../support/test.ts';
import { failureOf, flowCommand, folderWith } from './support.ts';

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

  test('a cycle names its files and line, through a link too', async ({ mcp }) => {
    using folder = folderWith({
      'a.yaml': '- runFlow: sub/b.yaml',
      'sub/b.yaml': '- back\n- retry:\n    file: ../link.yaml',
    });
    symlinkSync(folder.at('a.yaml'), folder.at('link.yaml'));
    const { text } = await failureOf(mcp.call('run_flow', { path: folder.at('a.yaml') }));
    expect(text).toMatch(/b\.yaml:2: These flows run each other in a cycle: .*a\.yaml -> .*b\.yaml -> .*a\.yaml/);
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
