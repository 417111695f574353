import type { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { nearest, plural, quote } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import type { ComponentInspector } from '../component-inspector.ts';
import { Inspection, INSPECTOR, type Widget } from './inspection.ts';
import type { MainIsolate } from './isolate.ts';

const MAX_WIDGETS_WITH_PROPS = 200;
const PATH_LENGTH = 3;

type Options<Method extends keyof ComponentInspector> = Parameters<ComponentInspector[Method]>[0];

function* walk(widget: Widget, ancestors: string[] = []): Generator<{ widget: Widget; ancestors: string[] }> {
  yield { widget, ancestors };
  for (const child of widget.children) yield* walk(child, [...ancestors, widget.name].slice(-PATH_LENGTH));
}

const propsOf = ({ props = {} }: Widget) => Object.entries(props).map(([name, value]) => `${name}: ${value}`);

function lineOf(widget: Widget): string {
  const { name, key, text, size, source } = widget;
  const props = propsOf(widget).join(', ');
  return [name, key && `#${key}`, text !== undefined && quote(text), size, props && `{${props}}`, source]
    .filter(Boolean)
    .join(' ');
}

function outline(widget: Widget, maxDepth: number, depth = 0): string[] {
  const line = ' '.repeat(depth) + lineOf(widget);
  if (depth < maxDepth) return [line, ...widget.children.flatMap((child) => outline(child, maxDepth, depth + 1))];
  return [widget.children.length ? `${line} (+${[...walk(widget)].length - 1} deeper)` : line];
}

function toJson({ children, ...widget }: Widget, maxDepth: number): object {
  if (!children.length) return widget;
  return maxDepth > 0
    ? { ...widget, children: children.map((child) => toJson(child, maxDepth - 1)) }
    : { ...widget, hiddenChildren: children.length };
}

/** The component tools for Flutter, from the framework's own widget inspector. */
export class WidgetInspector implements ComponentInspector {
  constructor(
    private readonly isolate: (call: Call) => Promise<MainIsolate>,
    private readonly vault: Vault,
  ) {}

  async tree(
    { maxDepth = Infinity, hideInternals, includeProps, format }: Options<'tree'>,
    call: Call,
  ): Promise<string> {
    await using inspection = await this.#begin(call);
    const root = await inspection.root(hideInternals);
    const detailed = includeProps ? [...walk(root)] : [];
    await Promise.all(detailed.slice(0, MAX_WIDGETS_WITH_PROPS).map(({ widget }) => inspection.addProps(widget)));
    const note =
      detailed.length > MAX_WIDGETS_WITH_PROPS
        ? `Only the first ${MAX_WIDGETS_WITH_PROPS} widgets show props; inspect_component has the others.`
        : undefined;
    if (format === 'json') return JSON.stringify({ note, ...toJson(root, maxDepth) });
    return [...(note ? [`note ${note}`] : []), ...outline(root, maxDepth)].join('\n');
  }

  async find({ pattern, maxResults, summary, includeLayout, format }: Options<'find'>, call: Call): Promise<string> {
    const matches = await compileName(pattern);
    await using inspection = await this.#begin(call);
    const all = [...walk(await inspection.root(true))];
    const found = all.filter(({ widget }) => matches(widget.name));
    if (!found.length)
      return `No widget matches ${quote(pattern)}. Nearest: ${nearest(
        pattern,
        all.map(({ widget }) => widget.name),
      ).join(', ')}.`;
    if (summary) {
      const counts = new Map<string, number>();
      for (const { widget } of found) counts.set(widget.name, (counts.get(widget.name) ?? 0) + 1);
      return `${plural(found.length, 'widget')}: ${[...counts].map(([name, count]) => `${count} ${name}`).join(', ')}`;
    }
    const shown = found.slice(0, maxResults);
    if (includeLayout) await Promise.all(shown.map(({ widget }) => inspection.addLayout(widget)));
    if (format === 'json')
      return JSON.stringify({
        total: found.length,
        widgets: shown.map(({ widget, ancestors }) => ({ ...toJson(widget, 0), ancestors })),
      });
    const header =
      plural(found.length, 'widget') +
      (shown.length < found.length ? `, first ${shown.length} shown; raise maxResults` : '');
    return [
      header,
      ...shown.map(
        ({ widget, ancestors }) => `${lineOf(widget)}${ancestors.length ? ` in ${ancestors.join(' > ')}` : ''}`,
      ),
    ].join('\n');
  }

  async inspect(
    { componentName, index, includeChildren, childrenDepth }: Options<'inspect'>,
    call: Call,
  ): Promise<string> {
    await using inspection = await this.#begin(call);
    const all = [...walk(await inspection.root(true))];
    const named = all.filter(({ widget }) => [widget.name, widget.name.split('<')[0]].includes(componentName));
    const { widget, ancestors = [] } = named[index] ?? {};
    if (!widget)
      throw new ToolError(
        'not_found',
        named.length
          ? `There is no index ${index} among ${plural(named.length, `${componentName} widget`)}.`
          : `No widget is named ${quote(componentName)}. Nearest: ${nearest(
              componentName,
              all.map((each) => each.widget.name),
            ).join(', ')}.`,
        { hint: 'find_components lists them.' },
      );
    await Promise.all([inspection.addProps(widget), inspection.addLayout(widget)]);
    return [
      `${lineOf({ ...widget, props: {} })}${named.length > 1 ? ` (index ${index} of ${named.length})` : ''}`,
      ...(ancestors.length ? [`in ${ancestors.join(' > ')}`] : []),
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

async function compileName(pattern: string): Promise<(name: string) => boolean> {
  const { RE2JS } = await import('re2js');
  try {
    const regex = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
    return (name) => regex.test(name);
  } catch (error) {
    throw new ToolError('bad_pattern', messageOf(error), { hint: 'Give a name, or a regex without lookarounds.' });
  }
}
