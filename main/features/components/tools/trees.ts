import { z } from 'zod';
import type { ComponentTree } from '../../../../shared/probe/components.ts';
import { briefSource } from '../component-lines.ts';
import { locateSources, sourceNotes } from '../sources.ts';
import { messageOf } from '../../../base/errors.ts';
import { mostFirst, tally } from '../../../base/tally.ts';
import { nearest, plural, quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { pathText } from '../../../runtimes/component-inspector.ts';
import { device } from '../../../calls/common-arguments.ts';
import { deadlineOf, format, inspector, linesFor, timeoutMs } from '../component-tools.ts';

const MAX_NODES = 2000;
const MAX_JSON_CHARS = 19_000;

const cutNotes = ({ omitted, isComplete }: ComponentTree, advice: string) => [
  ...(omitted ? [`note ${plural(omitted, 'more component')} not shown; ${advice}.`] : []),
  ...(isComplete ? [] : ['note The tree is too large to read whole; its end is missing.']),
];

const countLines = (counts: [string, number][]) => mostFirst(counts).map(([name, count]) => `${name} ${count}`);

/** As many items as fit, so that the result is still JSON. */
function fitJson(name: string, items: object[], total: number): string {
  let chars = 0;
  const kept = items.filter((item) => (chars += JSON.stringify(item).length + 1) < MAX_JSON_CHARS);
  return JSON.stringify({ omitted: total - kept.length, [name]: kept });
}

export const getComponentTree = defineTool({
  name: 'get_component_tree',
  group: 'see',
  description:
    'Every mounted component, hidden screens too, as an indented tree. hideInternals: false adds what libraries render.',
  effect: 'read',
  input: z.strictObject({
    structureOnly: z.boolean().default(true).describe('Names only; false adds refs, text and frames'),
    maxDepth: z.int().min(1).optional(),
    includeProps: z.boolean().default(false),
    includeStyles: z.boolean().default(false),
    hideInternals: z.boolean().default(true),
    format,
    device,
    timeoutMs,
  }),
  timeoutMs: deadlineOf,
  async run(input, context) {
    const { app, call } = context;
    const { components } = app().needRuntime();
    if (components) return components.tree(input, call);
    const options = {
      internals: !input.hideInternals,
      visibleOnly: false,
      maxDepth: input.maxDepth,
      maxNodes: MAX_NODES,
      props: input.includeProps,
      style: input.includeStyles ? ('all' as const) : undefined,
    };
    const ask = await inspector(context, input.timeoutMs);
    const [lines, tree] = await Promise.all([linesFor(ask, context), ask('componentTree', options)]);
    const full = !input.structureOnly;
    if (input.format === 'json') {
      const nodes = tree.nodes.map((node) => {
        const { name, depth, props, style } = node;
        return full ? lines.data(node, lines.refOf(node)) : context.vault.redactData({ name, depth, props, style });
      });
      return fitJson('nodes', nodes, nodes.length + tree.omitted);
    }
    const body = lines.tree(tree.nodes, { ref: full, frame: full, text: full });
    return [
      ...cutNotes(tree, 'raise maxDepth, or use inspect_component with includeChildren'),
      ...(body.length ? body : ['nothing is rendered']),
    ].join('\n');
  },
});

export const getScreenLayout = defineTool({
  name: 'get_screen_layout',
  group: 'see',
  description: 'The components on screen as a tree, with refs, text and frames [left,top widthxheight].',
  effect: 'read',
  input: z.strictObject({
    extended: z.boolean().default(false).describe('Add layout styles'),
    summary: z.boolean().default(false).describe('Counts only'),
    device,
    timeoutMs,
  }),
  timeoutMs: deadlineOf,
  async run(input, context) {
    const { extended, summary } = input;
    const options = {
      internals: false,
      visibleOnly: true,
      maxNodes: MAX_NODES,
      style: extended ? ('layout' as const) : undefined,
    };
    const ask = await inspector(context, input.timeoutMs);
    const [lines, tree] = await Promise.all([linesFor(ask, context), ask('componentTree', options)]);
    // A style is shown once, on the element that was given it.
    const nodes = tree.nodes.map((node) => (node.role === 'own' ? { ...node, style: undefined } : node));
    const { width, height } = lines.screen.space.size;
    return [
      `${plural(nodes.length, 'component')} on the ${width}x${height} screen`,
      ...cutNotes(tree, 'use find_components'),
      ...lines.notes(),
      ...(summary
        ? countLines(tally(nodes.map(({ name }) => name)))
        : lines.tree(nodes, { ref: true, frame: true, text: true })),
    ].join('\n');
  },
});

/** RE2 takes linear time on any pattern. */
async function compile(pattern: string): Promise<(name: string) => boolean> {
  const { RE2JS } = await import('re2js');
  try {
    const compiled = RE2JS.compile(/^\/(.+)\/i?$/.exec(pattern)?.[1] ?? pattern, RE2JS.CASE_INSENSITIVE);
    return (name) => name === pattern || compiled.matcher(name).find();
  } catch (error) {
    throw badArguments(
      `The pattern is not valid: ${messageOf(error)}.`,
      'Use RE2 syntax, which has no lookaround or backreferences; escape ( and [ with a backslash.',
    );
  }
}

export const findComponents = defineTool({
  name: 'find_components',
  group: 'see',
  description: 'Find mounted components by a regex on their name; gives refs and source lines.',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    pattern: z.string().min(1).max(500),
    maxResults: z.int().min(1).max(500).default(20),
    includeLayout: z.boolean().default(false),
    shortPath: z.boolean().default(true),
    summary: z.boolean().default(false),
    visibleOnly: z.boolean().default(false),
    format,
    device,
    timeoutMs,
  }),
  timeoutMs: deadlineOf,
  async run(input, context) {
    const { app, call } = context;
    const runtime = app().needRuntime();
    const matches = await compile(input.pattern);
    if (runtime.components) return runtime.components.find({ ...input, matches }, call);
    const ask = await inspector(context, input.timeoutMs);
    const [{ shown, internal }, lines] = await Promise.all([ask('componentNames'), linesFor(ask, context)]);
    const written = shown.filter(matches);
    const names = written.length ? written : internal.filter(matches);
    const options = {
      visibleOnly: input.visibleOnly,
      limit: input.summary ? 0 : input.maxResults,
      style: input.includeLayout ? ('layout' as const) : undefined,
    };
    const found = await ask('findComponents', names, options);
    const total = found.counts.reduce((sum, [, count]) => sum + count, 0);
    const sources = await locateSources(runtime, found.matches, call);
    if (input.format === 'json') {
      if (input.summary) return JSON.stringify(Object.fromEntries(found.counts));
      const items = found.matches.map((match) => ({
        ...lines.data(match, lines.refOf(match)),
        path: pathText(match.path, input.shortPath),
        usedAt: undefined,
        rendersAt: undefined,
        ...sources.get(match),
      }));
      return fitJson('matches', items, total);
    }
    if (!total)
      return names.length
        ? `${names.join(', ')} matched, but only on screens that are not shown.`
        : `No mounted component matches ${quote(input.pattern)}. Nearest: ${nearest(input.pattern, shown, 5).join(', ') || 'nothing is rendered'}.`;
    const header = `${total} found${written.length ? '' : ', all inside libraries'}${!input.summary && total > found.matches.length ? `, first ${found.matches.length} shown; raise maxResults` : ''}`;
    const rows = found.matches.map((match) => {
      const path = pathText(match.path, input.shortPath);
      const line = lines.line(match, {
        ref: true,
        index: true,
        text: true,
        frame: input.includeLayout || !match.frame,
      });
      return `${line}${path ? ` in ${path}` : ''}${briefSource(sources.get(match))}${lines.values(match)}`;
    });
    return [header, ...(input.summary ? countLines(found.counts) : rows), ...sourceNotes(sources.values(), true)].join(
      '\n',
    );
  },
});
