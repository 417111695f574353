import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { tally } from '../../base/tally.ts';
import { nearest, plural, quote } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import {
  pathText,
  type ComponentInspector,
  type FindRequest,
  type InspectRequest,
  type TreeRequest,
} from '../component-inspector.ts';
import { Inspection, INSPECTOR, type Widget } from './inspection.ts';
import type { MainIsolate } from './isolate.ts';

const MAX_DETAILED_WIDGETS = 200;
const VISIBILITY_NOTE = 'Flutter does not say which widgets are visible, so those of hidden screens are listed too.';

function* walk(widget: Widget, ancestors: string[] = []): Generator<{ widget: Widget; ancestors: string[] }> {
  yield { widget, ancestors };
  for (const child of widget.children) yield* walk(child, [...ancestors, widget.name]);
}

const nearestOf = (wanted: string, all: { widget: Widget }[]) =>
  `Nearest: ${nearest(
    wanted,
    all.map(({ widget }) => widget.name),
  ).join(', ')}.`;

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

/** The component tools for Flutter, from the framework's own widget inspector. */
export class WidgetInspector implements ComponentInspector {
  constructor(
    private readonly isolate: (call: Call) => Promise<MainIsolate>,
    private readonly vault: Vault,
  ) {}

  async tree(request: TreeRequest, call: Call): Promise<string> {
    const { maxDepth = Infinity, structureOnly, hideInternals, format } = request;
    // A widget's style is among its properties.
    const withProps = request.includeProps || request.includeStyles;
    await using inspection = await this.#begin(call);
    const root = await inspection.root(hideInternals);
    const wanted =
      withProps || !structureOnly ? [...walk(root)].filter(({ ancestors }) => ancestors.length < maxDepth) : [];
    const detailed = wanted.slice(0, MAX_DETAILED_WIDGETS).map(({ widget }) => widget);
    if (withProps) await Promise.all(detailed.map((widget) => inspection.addProps(widget)));
    if (!structureOnly) await Promise.all(detailed.map((widget) => inspection.addLayout(widget)));
    const note =
      wanted.length > detailed.length
        ? `Only the first ${detailed.length} widgets show details; inspect_component has the others.`
        : undefined;
    if (format === 'json') return JSON.stringify({ note, ...toJson(root, maxDepth) });
    return [...noteLines(note), ...outline(root, maxDepth)].join('\n');
  }

  async find(request: FindRequest, call: Call): Promise<string> {
    const { pattern, matches, maxResults, summary, includeLayout, shortPath, visibleOnly, format } = request;
    await using inspection = await this.#begin(call);
    const all = [...walk(await inspection.root(true))];
    const found = all.filter(({ widget }) => matches(widget.name));
    const counts = tally(found.map(({ widget }) => widget.name));
    const shown = summary ? [] : found.slice(0, maxResults);
    const note = visibleOnly ? VISIBILITY_NOTE : undefined;
    if (includeLayout) await Promise.all(shown.map(({ widget }) => inspection.addLayout(widget)));
    if (format === 'json') {
      const items = shown.map(({ widget, ancestors }) => ({
        ...toJson(widget, 1),
        path: pathText(ancestors, shortPath),
      }));
      return JSON.stringify(
        summary ? Object.fromEntries(counts) : { note, omitted: found.length - shown.length, matches: items },
      );
    }
    if (!found.length) return `No widget matches ${quote(pattern)}. ${nearestOf(pattern, all)}`;
    const isCut = !summary && shown.length < found.length;
    return [
      `${found.length} found${isCut ? `, first ${shown.length} shown; raise maxResults` : ''}`,
      ...(summary ? counts.map((count) => count.join(' ')) : []),
      ...shown.map(
        ({ widget, ancestors }) => lineOf(widget) + (ancestors.length ? ` in ${pathText(ancestors, shortPath)}` : ''),
      ),
      ...noteLines(note),
    ].join('\n');
  }

  async inspect(request: InspectRequest, call: Call): Promise<string> {
    const { componentName, index, includeState, includeChildren, childrenDepth, shortPath } = request;
    await using inspection = await this.#begin(call);
    const all = [...walk(await inspection.root(true))];
    const named = all.filter(({ widget }) => [widget.name, widget.name.split('<')[0]].includes(componentName));
    const { widget, ancestors = [] } = named[index] ?? {};
    if (!widget)
      throw new ToolError(
        'not_found',
        named.length
          ? `There is no index ${index} among ${plural(named.length, `${componentName} widget`)}.`
          : `No widget is named ${quote(componentName)}. ${nearestOf(componentName, all)}`,
        { hint: 'find_components lists them.' },
      );
    await Promise.all([inspection.addProps(widget), inspection.addLayout(widget)]);
    if (!includeState) delete widget.props?.state;
    return [
      `${lineOf({ ...widget, props: {} })}${named.length > 1 ? ` (index ${index} of ${named.length})` : ''}`,
      ...(ancestors.length ? [`in ${pathText(ancestors, shortPath)}`] : []),
      ...(widget.constraints ? [`constraints: ${widget.constraints}`] : []),
      ...propsOf(widget),
      ...(includeChildren
        ? ['children:', ...widget.children.flatMap((child) => outline(child, childrenDepth, 1))]
        : []),
    ].join('\n');
  }

  async #begin(call: Call): Promise<Inspection> {
    const isolate = await this.isolate(call);
    if ([...isolate.extensions].some((name) => name.startsWith(INSPECTOR)))
      return new Inspection(isolate, this.vault, call);
    throw new ToolError(
      'unsupported',
      isolate.isFlutter ? 'The app has no widget inspector.' : 'A plain Dart program has no widgets.',
      {
        hint: isolate.isFlutter
          ? 'It needs a debug build that has called runApp.'
          : 'Read its state with execute_in_app.',
      },
    );
  }
}
