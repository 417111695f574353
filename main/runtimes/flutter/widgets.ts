import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { tally } from '../../base/tally.ts';
import { nearest, plural, quote } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import type {
  ComponentsCapability,
  FindRequest,
  InspectRequest,
  PlacedWidget,
  TreeRequest,
  Widget,
  WidgetDetails,
  WidgetMatches,
  WidgetTree,
} from '../components.ts';
import { Inspection, INSPECTOR } from './inspection.ts';
import type { MainIsolate } from './isolate.ts';

const MAX_DETAILED_WIDGETS = 200;

export function* walk(widget: Widget, ancestors: string[] = []): Generator<PlacedWidget> {
  yield { widget, ancestors };
  for (const child of widget.children) yield* walk(child, [...ancestors, widget.name]);
}

const namesOf = (widgets: PlacedWidget[]) => widgets.map(({ widget }) => widget.name);

/** Flutter's components, from the framework's own widget inspector. */
export class WidgetInspector implements ComponentsCapability {
  constructor(
    private readonly isolate: (call: Call) => Promise<MainIsolate>,
    private readonly vault: Vault,
  ) {}

  async tree(request: TreeRequest, { call }: { call: Call }): Promise<WidgetTree> {
    const { maxDepth = Infinity, structureOnly, hideInternals } = request;
    // A widget's style is among its properties.
    const withProps = request.includeProps || request.includeStyles;
    await using inspection = await this.#begin(call);
    const root = await inspection.root(hideInternals);
    const wanted =
      withProps || !structureOnly ? [...walk(root)].filter(({ ancestors }) => ancestors.length < maxDepth) : [];
    const detailed = wanted.slice(0, MAX_DETAILED_WIDGETS).map(({ widget }) => widget);
    if (withProps) await Promise.all(detailed.map((widget) => inspection.addProps(widget)));
    if (!structureOnly) await Promise.all(detailed.map((widget) => inspection.addLayout(widget)));
    return { framework: 'flutter', root, detailedCount: wanted.length > detailed.length ? detailed.length : undefined };
  }

  async find(request: FindRequest, { call }: { call: Call }): Promise<WidgetMatches> {
    await using inspection = await this.#begin(call);
    const all = [...walk(await inspection.root(true))];
    const found = all.filter(({ widget }) => request.matches(widget.name));
    const matches = request.summary ? [] : found.slice(0, request.maxResults);
    if (request.includeLayout) await Promise.all(matches.map(({ widget }) => inspection.addLayout(widget)));
    return { framework: 'flutter', matches, counts: tally(namesOf(found)), knownNames: namesOf(all) };
  }

  async inspect(
    { componentName, index = 0, includeState }: InspectRequest,
    { call }: { call: Call },
  ): Promise<WidgetDetails> {
    if (!componentName)
      throw new ToolError('bad_arguments', 'A widget is inspected by name.', { hint: 'Give componentName.' });
    await using inspection = await this.#begin(call);
    const all = [...walk(await inspection.root(true))];
    const named = all.filter(({ widget }) => [widget.name, widget.name.split('<')[0]].includes(componentName));
    const { widget, ancestors = [] } = named[index] ?? {};
    if (!widget)
      throw new ToolError(
        'not_found',
        named.length
          ? `There is no index ${index} among ${plural(named.length, `${componentName} widget`)}.`
          : `No widget is named ${quote(componentName)}. Nearest: ${nearest(componentName, namesOf(all)).join(', ')}.`,
        { hint: 'find_components lists them.' },
      );
    await Promise.all([inspection.addProps(widget), inspection.addLayout(widget)]);
    if (!includeState) delete widget.props?.state;
    return { framework: 'flutter', widget, ancestors, count: named.length };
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
