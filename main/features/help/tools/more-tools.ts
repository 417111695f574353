import { z } from 'zod';
import type { ToolSummary } from '../../../../shared/tools.ts';
import { nearest } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';

const MAX_DESCRIBED = 5;
const MAX_NAMED = 10;
/** Words that every query and description has. */
const FILLER = /^(.|an|the|to|of|in|on|for|and|with|is|it|my|how)$/;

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

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** A word counts most in the name, and least among the arguments and their choices. */
function relevance(
  { name, group, description, inputSchema: { properties = {} } }: ToolSummary,
  wanted: string[],
): number {
  const argumentText = Object.entries(properties).flatMap(([key, schema]) => [
    key,
    schema.description,
    schema.enum?.join(),
  ]);
  const hits = (text: string) => wanted.filter((word) => wordsOf(text).some((own) => own.startsWith(word))).length;
  return 4 * hits(name) + 2 * hits(`${group} ${description}`) + hits(argumentText.join());
}

function search(tools: ToolSummary[], query: string): string {
  const wanted = wordsOf(query).filter((word) => !FILLER.test(word));
  const found = tools
    .map((tool) => ({ ...tool, score: relevance(tool, wanted) }))
    .filter(({ score }) => score)
    .sort((a, b) => b.score - a.score);
  if (!found.length)
    return `No tool matches. The nearest names are ${nearest(
      query,
      tools.map(({ name }) => name),
    ).join(', ')}.`;
  const rest = found.slice(MAX_DESCRIBED).map(({ name }) => name);
  const more = rest.length > MAX_NAMED ? `, and ${rest.length - MAX_NAMED} more` : '';
  const also = rest.length ? [`Also: ${rest.slice(0, MAX_NAMED).join(', ')}${more}`] : [];
  return [...found.slice(0, MAX_DESCRIBED).map(signature), ...also].join('\n');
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
  isEnvelope: true,
  keepsDigits: ['args'],
  forward: ({ name, args }) => (name && name !== 'more_tools' && args ? { tool: name, args } : undefined),
  run({ query, name, args }, { registry, isListed }) {
    if (args) throw badArguments('`args` needs the `name` of another tool.', 'Say which tool to call.');
    if (!name)
      return query ? search(registry.summaries(), query) : index(registry.summaries((tool) => !isListed(tool.name)));
    const tool = registry.get(name);
    return `${tool.name}: ${tool.description}\n${JSON.stringify(registry.schemaOf(tool))}`;
  },
});
