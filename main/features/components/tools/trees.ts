import { z } from 'zod';
import { messageOf } from '../../../base/errors.ts';
import { tally } from '../../../base/tally.ts';
import { offMargin, plural } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { device } from '../../../calls/common-arguments.ts';
import { MAX_TREE_NODES } from '../../../runtimes/components.ts';
import { askerOf } from '../../../runtimes/js/components.ts';
import { beginInspection, deadlineOf, format, timeoutMs } from '../component-tools.ts';
import { countLines, cutNotes, reactMatchesText, reactTreeText } from '../react-text.ts';
import { defineTool } from '../services.ts';
import { widgetMatchesText, widgetTreeText } from '../widget-text.ts';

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
    const components = context.app().need('components');
    return components.tree(input, await beginInspection(context, input.timeoutMs));
  },
  present: (tree, input) => (tree.framework === 'react' ? reactTreeText(tree, input) : widgetTreeText(tree, input)),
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
    const js = context.app().need('debugger');
    const scope = await beginInspection(context, input.timeoutMs);
    const ask = await askerOf(js, scope);
    const style = input.extended ? 'layout' : undefined;
    const [lines, tree] = await Promise.all([
      scope.readScreen(),
      ask('componentTree', { internals: false, visibleOnly: true, maxNodes: MAX_TREE_NODES, style }),
    ]);
    return { lines, tree };
  },
  present({ lines, tree }, { summary }) {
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
    ]
      .map(offMargin)
      .join('\n');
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
    const components = context.app().need('components');
    const matches = await compile(input.pattern);
    return components.find({ ...input, matches }, await beginInspection(context, input.timeoutMs));
  },
  present: (found, input) =>
    found.framework === 'react' ? reactMatchesText(found, input) : widgetMatchesText(found, input),
});
