import type { StackFrame } from '../../../shared/timeline/log.ts';
import type { DiagnosticsNode } from './protocol.ts';
import type { SourcePaths } from './source-paths.ts';

/** Newer versions repeat the widget's name before its place, as `Row Row:file:///…`. */
const WIDGET_PLACE = /^(\S+)\s.*?((?:file|org-dartlang-app|package):\S+?):(\d+):(\d+)/s;
const EXPLAINING = new Set(['ErrorDescription', 'ErrorHint']);

export interface FlutterError {
  summary: string;
  widget?: string;
  message: string;
  stack: StackFrame[];
}

const descriptions = (nodes: DiagnosticsNode[]) => nodes.flatMap(({ description }) => description || []);

/** Reads the properties, because the rendered text shrinks to one line from the second error on. */
export function readFlutterError({ description, properties = [] }: DiagnosticsNode, paths: SourcePaths): FlutterError {
  const inside = (type: string) =>
    descriptions(
      properties
        .filter((node) => node.type === type)
        .flatMap((node) => [...(node.properties ?? []), ...(node.children ?? [])]),
    );
  const summary =
    descriptions(properties.filter(({ level, type }) => level === 'summary' || type === 'ErrorSummary'))[0] ??
    description ??
    'Flutter error';
  const [, widget, uri = '', line, column] =
    inside('DiagnosticsBlock')
      .map((text) => WIDGET_PLACE.exec(text))
      .find(Boolean) ?? [];
  const created = widget ? [paths.frame(`${widget} (created here)`, uri, Number(line), Number(column))] : [];
  const { stack = [] } = paths.splitStack(inside('DiagnosticsStackTrace').join('\n'));
  const culprit = created.map(({ file, line: row }) => `widget ${widget} ${file}:${row}`);
  const explanation = descriptions(properties.filter(({ type = '' }) => EXPLAINING.has(type))).map((text) =>
    text.replace(/:$/, '.'),
  );
  // A layout error has no frame in the app, and the widget's place then stands in for one.
  return { summary, widget, message: [summary, ...culprit, ...explanation].join('\n'), stack: [...stack, ...created] };
}
