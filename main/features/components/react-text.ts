import type { ComponentTree } from '../../../shared/probe/components.ts';
import { mostFirst } from '../../base/tally.ts';
import { nearest, offMargin, plural, quote } from '../../base/text.ts';
import type { ReactDetails, ReactMatches, ReactTree } from '../../runtimes/components.ts';
import { briefSource, type ComponentLines } from './component-lines.ts';
import { placeText, sourceNotes } from './sources.ts';
import { cutAfter, pathText, totalOf, type DetailWording, type MatchWording, type TreeWording } from './wording.ts';

const MAX_JSON_CHARS = 19_000;

export const cutNotes = ({ omitted, isComplete }: ComponentTree, advice: string) => [
  ...(omitted ? [`note ${plural(omitted, 'more component')} not shown; ${advice}.`] : []),
  ...(isComplete ? [] : ['note The tree is too large to read whole; its end is missing.']),
];

export const countLines = (counts: [string, number][]) => mostFirst(counts).map(([name, count]) => `${name} ${count}`);

/** As many items as fit, so that the result is still JSON. */
function fitJson(name: string, items: object[], total: number): string {
  let chars = 0;
  const kept = items.filter((item) => (chars += JSON.stringify(item).length + 1) < MAX_JSON_CHARS);
  return JSON.stringify({ omitted: total - kept.length, [name]: kept });
}

export function reactTreeText(tree: ReactTree<ComponentLines>, { structureOnly, format }: TreeWording): string {
  const { screen: lines } = tree;
  const full = !structureOnly;
  if (format === 'json') {
    const nodes = tree.nodes.map((node) => (full ? lines.data(node, lines.refOf(node)) : lines.structure(node)));
    return fitJson('nodes', nodes, nodes.length + tree.omitted);
  }
  const body = lines.tree(tree.nodes, { ref: full, frame: full, text: full });
  return [
    ...cutNotes(tree, 'raise maxDepth, or use inspect_component with includeChildren'),
    ...(body.length ? body : ['nothing is rendered']),
  ]
    .map(offMargin)
    .join('\n');
}

function matchesJson({ screen: lines, matches, counts, sources }: ReactMatches<ComponentLines>, wording: MatchWording) {
  if (wording.summary) return JSON.stringify(Object.fromEntries(counts));
  const items = matches.map((match) => ({
    ...lines.data(match, lines.refOf(match)),
    path: pathText(match.path, wording.shortPath),
    usedAt: undefined,
    rendersAt: undefined,
    ...sources.get(match),
  }));
  return fitJson('matches', items, totalOf(counts));
}

export function reactMatchesText(found: ReactMatches<ComponentLines>, wording: MatchWording): string {
  if (wording.format === 'json') return matchesJson(found, wording);
  const { screen: lines, matches, counts, names, areInLibraries, knownNames, sources } = found;
  const { pattern, summary, includeLayout, shortPath } = wording;
  const total = totalOf(counts);
  if (!total && names.length) return `${names.join(', ')} matched, but only on screens that are not shown.`;
  if (!total) {
    const near = nearest(pattern, knownNames, 5).join(', ') || 'nothing is rendered';
    return `No mounted component matches ${quote(pattern)}. Nearest: ${near}.`;
  }
  const rows = matches.map((match) => {
    const path = pathText(match.path, shortPath);
    const line = lines.line(match, { ref: true, index: true, text: true, frame: includeLayout || !match.frame });
    return `${line}${path ? ` in ${path}` : ''}${briefSource(sources.get(match))}${lines.values(match)}`;
  });
  return [
    `${total} found${areInLibraries ? ', all inside libraries' : ''}${summary ? '' : cutAfter(matches.length, total)}`,
    ...(summary ? countLines(counts) : rows),
    ...sourceNotes(sources.values(), true),
  ]
    .map(offMargin)
    .join('\n');
}

export function reactDetailsText(details: ReactDetails<ComponentLines>, wording: DetailWording): string {
  const { screen: lines, component, sources } = details;
  const { usedAt, rendersAt } = sources;
  const { count, path, props, style, state, hooks = [], children, reactKey } = component;
  return [
    lines.line(component, { ref: true, index: true, text: true, frame: true }) +
      (count > 1 ? ` (one of ${count})` : '') +
      (reactKey ? ` key ${lines.json(reactKey)}` : ''),
    path.length && `in ${pathText(path, wording.shortPath)}`,
    usedAt && `used at ${placeText(usedAt)}`,
    rendersAt && `renders at ${placeText(rendersAt)}`,
    `props ${lines.json(props)}`,
    wording.includeStyle && `style ${lines.json(style ?? {})}`,
    state !== undefined && `state ${lines.json(state)}`,
    ...hooks.map(({ index, kind, value }) => `hook ${index} ${kind} ${lines.json(value)}`),
    wording.includeChildren && (children.length ? 'children' : 'no children'),
    ...lines.tree(children, { ref: true, text: true, frame: true }).map((line) => ` ${line}`),
    ...sourceNotes([sources], component.hasSites),
    ...lines.notes(component.frame),
  ]
    .flatMap((line) => (line ? offMargin(line) : []))
    .join('\n');
}
