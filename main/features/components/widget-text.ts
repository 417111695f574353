import { nearest, offMargin, quote } from '../../base/text.ts';
import type { Widget, WidgetDetails, WidgetMatches, WidgetTree } from '../../runtimes/components.ts';
import { walk } from '../../runtimes/flutter/widgets.ts';
import { cutAfter, pathText, totalOf, type DetailWording, type MatchWording, type TreeWording } from './wording.ts';

const VISIBILITY_NOTE = 'Flutter does not say which widgets are visible, so those of hidden screens are listed too.';

const noteLines = (note?: string) => (note ? [`note ${note}`] : []);

const propsOf = ({ props = {} }: Widget) => Object.entries(props).map(([name, value]) => `${name}: ${value}`);

function lineOf(widget: Widget): string {
  const { name, key, text, size, source } = widget;
  const props = propsOf(widget).join(', ');
  return [name, key && `#${key}`, text !== undefined && quote(text), size, props && `{${props}}`, source]
    .filter(Boolean)
    .join(' ');
}

/** `levels` counts the widget's own. */
function outline(widget: Widget, levels: number, depth = 0): string[] {
  const line = ' '.repeat(depth) + lineOf(widget);
  if (levels > 1) return [line, ...widget.children.flatMap((child) => outline(child, levels - 1, depth + 1))];
  return [widget.children.length ? `${line} (+${[...walk(widget)].length - 1} deeper)` : line];
}

function toJson({ children, ...widget }: Widget, levels: number): object {
  if (!children.length) return widget;
  return levels > 1
    ? { ...widget, children: children.map((child) => toJson(child, levels - 1)) }
    : { ...widget, hiddenChildren: children.length };
}

export function widgetTreeText(
  { root, detailedCount }: WidgetTree,
  { maxDepth = Infinity, format }: TreeWording,
): string {
  const note = detailedCount
    ? `Only the first ${detailedCount} widgets show details; inspect_component has the others.`
    : undefined;
  if (format === 'json') return JSON.stringify({ note, ...toJson(root, maxDepth) });
  return [...noteLines(note), ...outline(root, maxDepth)].map(offMargin).join('\n');
}

export function widgetMatchesText({ matches, counts, knownNames }: WidgetMatches, wording: MatchWording): string {
  const { pattern, summary, shortPath, visibleOnly, format } = wording;
  const total = totalOf(counts);
  const note = visibleOnly ? VISIBILITY_NOTE : undefined;
  if (format === 'json') {
    const items = matches.map(({ widget, ancestors }) => ({
      ...toJson(widget, 1),
      path: pathText(ancestors, shortPath),
    }));
    return JSON.stringify(
      summary ? Object.fromEntries(counts) : { note, omitted: total - matches.length, matches: items },
    );
  }
  if (!total) return `No widget matches ${quote(pattern)}. Nearest: ${nearest(pattern, knownNames).join(', ')}.`;
  return [
    `${total} found${summary ? '' : cutAfter(matches.length, total)}`,
    ...(summary ? counts.map((count) => count.join(' ')) : []),
    ...matches.map(
      ({ widget, ancestors }) => lineOf(widget) + (ancestors.length ? ` in ${pathText(ancestors, shortPath)}` : ''),
    ),
    ...noteLines(note),
  ]
    .map(offMargin)
    .join('\n');
}

export function widgetDetailsText({ widget, ancestors, count }: WidgetDetails, wording: DetailWording): string {
  const { index = 0, includeChildren, childrenDepth, shortPath } = wording;
  return [
    `${lineOf({ ...widget, props: {} })}${count > 1 ? ` (index ${index} of ${count})` : ''}`,
    ...(ancestors.length ? [`in ${pathText(ancestors, shortPath)}`] : []),
    ...(widget.constraints ? [`constraints: ${widget.constraints}`] : []),
    ...propsOf(widget),
    ...(includeChildren ? ['children:', ...widget.children.flatMap((child) => outline(child, childrenDepth, 1))] : []),
  ]
    .map(offMargin)
    .join('\n');
}
