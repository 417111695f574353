import { z } from 'zod';
import type { ToolSummary } from '../../../shared/tools.ts';
import { nearest } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import { defineTool } from '../../calls/tool.ts';

const MAX_FOUND = 8;

const signature = ({ name, description, inputSchema: { properties = {}, required = [] } }: ToolSummary) =>
  `${name}(${Object.keys(properties)
    .map((key) => (required.includes(key) ? key : `${key}?`))
    .join(', ')}): ${description}`;

function index(tools: ToolSummary[]): string {
  const groups = [...new Set(tools.map(({ group }) => group))];
  return groups
    .map(
      (group) =>
        `${group}: ${tools
          .filter((tool) => tool.group === group)
          .map(({ name }) => name)
          .join(', ')}`,
    )
    .join('\n');
}

function search(tools: ToolSummary[], query: string): string {
  const words = query
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);
  const score = ({ name, group, description }: ToolSummary) =>
    words.reduce(
      (sum, word) =>
        sum + 3 * Number(name.includes(word)) + Number(`${group} ${description}`.toLowerCase().includes(word)),
      0,
    );
  const found = tools.filter(score).sort((a, b) => score(b) - score(a));
  if (!found.length)
    return `No tool matches. The nearest names are ${nearest(
      query,
      tools.map(({ name }) => name),
    ).join(', ')}.`;
  const rest = found.slice(MAX_FOUND).map(({ name }) => name);
  return [...found.slice(0, MAX_FOUND).map(signature), ...(rest.length ? [`Also: ${rest.join(', ')}`] : [])].join('\n');
}

export const moreTools = defineTool({
  name: 'more_tools',
  group: 'help',
  description:
    'The tools that are not listed here. No arguments: their names. `query`: search. `name`: its schema. `name` with `args` ({} for none): call it.',
  effect: 'change',
  destructive: true,
  listed: true,
  input: z.strictObject({
    query: z.string().max(200).optional(),
    name: z.string().optional(),
    args: z.record(z.string(), z.unknown()).optional(),
  }),
  withheld: ['args'],
  effectOf: () => 'read',
  // A call goes on as the tool that it names, and so meets every check that the tool would.
  redirect: ({ name, args }) => (name && name !== 'more_tools' && args ? { tool: name, args } : undefined),
  run({ query, name, args }, { registry }) {
    if (args) throw badArguments('`args` needs the `name` of another tool.', 'Say which tool to call.');
    if (!name) return query ? search(registry.summaries(), query) : index(registry.summaries((tool) => !tool.listed));
    const tool = registry.get(name);
    return `${tool.name}: ${tool.description}\n${JSON.stringify(registry.schemaOf(tool))}`;
  },
});
