import { randomUUID } from 'node:crypto';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { cut } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Widget } from '../components.ts';
import type { MainIsolate } from './isolate.ts';
import type { DiagnosticsNode } from './protocol.ts';

export const INSPECTOR = 'ext.flutter.inspector.';
const MAX_VALUE_CHARS = 200;

/** One look at the widget tree. The app keeps what was looked at alive until the look is disposed. */
export class Inspection implements AsyncDisposable {
  readonly #group = `appglass-${randomUUID()}`;
  readonly #ids = new Map<Widget, string | undefined>();

  constructor(
    private readonly isolate: MainIsolate,
    private readonly vault: Vault,
    private readonly call: Call,
  ) {}

  async root(ownOnly: boolean): Promise<Widget> {
    const groupName = this.#group;
    const root = await (this.isolate.extensions.has(`${INSPECTOR}getRootWidgetTree`)
      ? this.#ask<DiagnosticsNode>('getRootWidgetTree', {
          groupName,
          isSummaryTree: String(ownOnly),
          withPreviews: 'true',
          fullDetails: 'true',
        })
      : this.#ask<DiagnosticsNode>('getRootWidgetSummaryTreeWithPreviews', { groupName }));
    if (root) return this.#toWidget(root);
    throw new ToolError('not_rendered', 'The app has not built its first frame.', {
      hint: 'Check get_logs, then try again.',
    });
  }

  async addProps(widget: Widget): Promise<void> {
    const properties = await this.#ask<DiagnosticsNode[]>('getProperties', {
      arg: this.#ids.get(widget),
      objectGroup: this.#group,
    });
    // Flutter marks a property that has its default value as fine.
    const set = (properties ?? []).filter(
      ({ name, level }) => name && name !== 'widget' && level !== 'fine' && level !== 'hidden',
    );
    widget.props = Object.fromEntries(
      set.map(({ name, description }) => [name, this.#short(description ?? '').replace(/\s*\n\s*/g, ' ')]),
    );
  }

  async addLayout(widget: Widget): Promise<void> {
    const layout = await this.#ask<DiagnosticsNode>('getLayoutExplorerNode', {
      id: this.#ids.get(widget),
      groupName: this.#group,
      subtreeDepth: '0',
    });
    widget.size =
      layout?.size &&
      [layout.size.width, layout.size.height].map((side) => Math.round(Number(side) * 10) / 10).join('x');
    widget.constraints = layout?.constraints?.description;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // An app that cannot answer has dropped the group with everything else.
    await this.#ask('disposeGroup', { objectGroup: this.#group }).catch(ignoring(isToolError));
  }

  async #ask<Result>(method: string, params: object): Promise<Result | null> {
    return (await this.isolate.send<{ result: Result | null }>(INSPECTOR + method, params, this.call)).result;
  }

  #short(text: string): string {
    return cut(this.vault.redact(text), MAX_VALUE_CHARS);
  }

  #toWidget({
    description,
    widgetRuntimeType,
    textPreview,
    creationLocation: place,
    createdByLocalProject,
    valueId,
    children = [],
  }: DiagnosticsNode): Widget {
    const [, described = '', key] = /^(.*?)(?:-\[(?:<'?)?(.*?)(?:'?>)?\])?$/s.exec(description ?? '') ?? [];
    const frame = place && this.isolate.paths.frame('', place.file, place.line);
    const widget = {
      name: widgetRuntimeType ?? described,
      key: key && this.#short(key).replace(/\s+/g, ' '),
      text: textPreview && this.#short(textPreview),
      source: frame && (createdByLocalProject || !frame.library) ? `${frame.file}:${frame.line}` : undefined,
      children: children.map((child) => this.#toWidget(child)),
    };
    this.#ids.set(widget, valueId);
    return widget;
  }
}
