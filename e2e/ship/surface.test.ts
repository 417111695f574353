import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { test } from '../support/test.ts';
import contract from './contract.json' with { type: 'json' };

async function listTools(engine, groups) {
  await using mcp = await connectMcp({ ...engine.info, url: `${engine.info.url}?tools=${groups}` });
  return (await mcp.client.listTools()).tools;
}

const schemasIn = (schema) => [
  schema,
  ...[
    ...Object.values(schema.properties ?? {}),
    ...(schema.anyOf ?? []),
    ...(schema.items ? [schema.items] : []),
  ].flatMap(schemasIn),
];

test('the default list has at most 40 tools and 8,000 tokens', async ({ mcp }) => {
  const { tools } = await mcp.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['get_apps', 'tap', 'run_flow', 'network_mock', 'rc_start', 'more_tools']),
  );
  expect(tools.length).toBeLessThanOrEqual(40);
  expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(8000);
});

test('the 74 working tools of execbro and agentic-rc are there, with their arguments', async ({ engine }) => {
  const tools = new Map((await listTools(engine, 'all')).map((tool) => [tool.name, tool.inputSchema.properties]));
  const missing = Object.entries(contract).flatMap(([name, args]) =>
    tools.has(name)
      ? args
          .split(' ')
          .filter((arg) => arg && !(arg in tools.get(name)))
          .map((arg) => `${name}.${arg}`)
      : name,
  );
  expect(Object.keys(contract)).toHaveLength(74);
  expect(missing).toEqual([]);
});

test('every schema is plain enough for every client', async ({ engine }) => {
  for (const { name, inputSchema, outputSchema } of await listTools(engine, 'all')) {
    expect([inputSchema.type, inputSchema.anyOf, outputSchema], name).toEqual(['object', undefined, undefined]);
    expect(JSON.stringify(inputSchema), name).not.toMatch(/"(\$ref|oneOf|allOf)":/);
    expect(
      schemasIn(inputSchema).filter(
        ({ type, anyOf, items }) => (typeof type !== 'string' && !anyOf) || (type === 'array' && !items),
      ),
      name,
    ).toEqual([]);
  }
});

test('a list can be narrowed to groups', async ({ engine }) => {
  const names = (await listTools(engine, 'terminal,help')).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['rc_resize', 'more_tools']));
  expect(names).not.toContain('tap');
  expect((await listTools(engine, 'default,flutter')).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['tap', 'rc_flutter_connect']),
  );
  await expect(listTools(engine, 'seeing')).rejects.toThrow('no tool group "seeing"');
});

test('annotations say what a tool can do', async ({ engine }) => {
  const hints = Object.fromEntries(
    (await listTools(engine, 'all')).map(({ name, annotations }) => [name, annotations]),
  );
  for (const name of ['get_screen_state', 'get_logs', 'list_secrets', 'rc_read_screen'])
    expect(hints[name], name).toEqual({ readOnlyHint: true });
  for (const name of [
    'tap',
    'execute_in_app',
    'rc_start',
    'http_request',
    'manage_device',
    'more_tools',
    'run_flow',
    'wait_for',
  ])
    expect(hints[name], name).toEqual({ destructiveHint: true });
  for (const name of ['network_mock', 'save_flow', 'delete_account'])
    expect(hints[name], name).toEqual({ destructiveHint: true, openWorldHint: false });
  for (const name of ['screenshot', 'ios_screenshot', 'clear_logs', 'network_condition'])
    expect(hints[name], name).toEqual({ destructiveHint: false, openWorldHint: false });
  expect(hints.connect_app).toEqual({ destructiveHint: false });
});

test('no tool that takes code or writes a file passes for harmless', async ({ engine }) => {
  for (const { name, annotations, inputSchema } of await listTools(engine, 'all')) {
    const takes = (pattern) => Object.keys(inputSchema.properties ?? {}).some((argument) => pattern.test(argument));
    if (takes(/^(expressions?|code|script|command|yaml|overwrite)$/))
      expect(annotations.destructiveHint, name).toBe(true);
    if (takes(/^(output|clear$)/)) expect(annotations.readOnlyHint, name).toBeUndefined();
  }
});
