import { expect, test } from 'vitest';
import { Registry } from '../calls/registry.ts';
import { TOOLS } from './index.ts';

const cell = (text) => text.replaceAll('|', '\\|');

function typeOf({ type, enum: choices, anyOf, items, properties }) {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (properties) return `{${Object.keys(properties).join(', ')}}`;
  return items?.type ? `${typeOf(items)}[]` : type;
}

function section({
  name,
  description,
  readOnly,
  listed,
  destructive,
  inputSchema: { properties = {}, required = [] },
}) {
  const traits = [
    listed ? 'Listed by default' : 'Unlisted',
    readOnly ? 'read-only' : destructive ? 'may destroy data' : 'changes things',
  ];
  const rows = Object.entries(properties).map(([argument, schema]) => {
    const fallback = schema.default === undefined ? '' : `Default \`${JSON.stringify(schema.default)}\`.`;
    const notes = [required.includes(argument) && 'Required.', schema.description?.replace(/\.?$/, '.'), fallback]
      .filter(Boolean)
      .join(' ');
    return `| \`${argument}\` | ${cell(typeOf(schema))} | ${cell(notes)} |`;
  });
  return [
    `### ${name}`,
    `${description} _${traits.join('; ')}._`,
    ...(rows.length ? [['| Argument | Type | Notes |', '| --- | --- | --- |', ...rows].join('\n')] : []),
  ].join('\n\n');
}

test('docs/tools.md matches the registry (npm run docs writes it again)', async () => {
  const tools = new Registry(TOOLS).summaries();
  const groups = [...new Set(tools.map(({ group }) => group))];
  const inGroup = (group) => tools.filter((tool) => tool.group === group);
  const page = [
    '# Tool reference',
    'Generated from the registry by `npm run docs`. Every tool can be called by name, listed or not. `more_tools` finds and calls the unlisted ones and no others, `/mcp?tools=all` lists them all, and `/mcp?tools=see,terminal` lists groups.',
    [
      '| Group | Tools |',
      '| --- | --- |',
      ...groups.map(
        (group) =>
          `| ${group} | ${inGroup(group)
            .map(({ name }) => `[${name}](#${name})`)
            .join(', ')} |`,
      ),
    ].join('\n'),
    ...groups.flatMap((group) => [`## Group: ${group}`, ...inGroup(group).map(section)]),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/tools.md');
});
