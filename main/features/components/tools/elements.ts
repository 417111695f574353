import { z } from 'zod';
import { offMargin } from '../../../base/text.ts';
import { centreOf } from '../../../../shared/geometry.ts';
import { ToolError } from '../../../base/errors.ts';
import { device, ref } from '../../../calls/common-arguments.ts';
import { locateSources } from '../../../runtimes/js/component-sources.ts';
import { askerOf, inspectNamed } from '../../../runtimes/js/components.ts';
import { briefSource } from '../component-lines.ts';
import { beginInspection, deadlineOf, timeoutMs } from '../component-tools.ts';
import { reactDetailsText } from '../react-text.ts';
import { defineTool } from '../services.ts';
import { placeText, sourceNotes } from '../sources.ts';
import { widgetDetailsText } from '../widget-text.ts';

/** Further up are screens, navigators and providers, whose props are long and say little about one pixel. */
const ANCESTORS_WITH_PROPS = 3;

const target = { componentName: z.string().max(500).optional(), ref, index: z.int().min(0).optional() };

export const inspectComponent = defineTool({
  name: 'inspect_component',
  group: 'see',
  description: "One component's props, hooks, state and source lines, by name or ref.",
  effect: 'read',
  listed: true,
  input: z.strictObject({
    ...target,
    includeState: z.boolean().default(true),
    includeChildren: z.boolean().default(false),
    childrenDepth: z.int().min(1).default(1),
    includeStyle: z.boolean().default(false),
    shortPath: z.boolean().default(true),
    simplifyHooks: z.boolean().default(true),
    device,
    timeoutMs,
  }),
  timeoutMs: deadlineOf,
  async run(input, context) {
    const components = context.app().need('components');
    return components.inspect(input, await beginInspection(context, input.timeoutMs));
  },
  present: (details, input) =>
    details.framework === 'react' ? reactDetailsText(details, input) : widgetDetailsText(details, input),
});

export const measure = defineTool({
  name: 'measure',
  group: 'see',
  description: "A component's frame [left,top widthxheight] and centre in screenshot pixels, and its size in points.",
  effect: 'read',
  input: z.strictObject({ ...target, device }),
  async run(input, context) {
    const js = context.app().need('debugger');
    const scope = await beginInspection(context);
    const [lines, found] = await Promise.all([scope.readScreen(), inspectNamed(input, {}, js, scope)]);
    const { frame, name, count } = found;
    if (!frame)
      throw new ToolError(
        'not_shown',
        `That ${name} is mounted but shows no view: it renders nothing, or is on a hidden screen.`,
        {
          hint:
            count > 1
              ? `There are ${count}; find_components with visibleOnly gives the right index.`
              : 'Navigate to its screen first.',
        },
      );
    return { lines, found, frame };
  },
  present({ lines, found, frame }) {
    const { x, y } = lines.screen.space.toPixels(centreOf(frame));
    const points = [frame.width, frame.height].map((length) => Number(length.toFixed(1))).join('x');
    return [
      `${lines.line(found, { ref: true, index: true, frame: true })} centre (${x},${y}), ${points} points`,
      ...lines.notes(frame),
    ]
      .map(offMargin)
      .join('\n');
  },
});

export const inspectAtPoint = defineTool({
  name: 'inspect_at_point',
  group: 'see',
  description:
    'From a pixel to the code: the element there with its source line, style and props, then its ancestors with frames [left,top WxH].',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    x: z.number(),
    y: z.number(),
    includeProps: z.boolean().default(true),
    includeFrame: z.boolean().default(true),
    source: z.boolean().default(true),
    device,
  }),
  async run({ x, y, includeProps, source }, context) {
    const app = context.app();
    const [runtime, js] = [app.needRuntime(), app.need('debugger')];
    const scope = await beginInspection(context);
    const ask = await askerOf(js, scope);
    const lines = await scope.readScreen();
    const point = lines.screen.space.toPoints({ x, y });
    const answer = await ask('inspectComponent', { point }, { props: includeProps, style: 'all', ancestors: true });
    if (!('found' in answer))
      throw new ToolError('not_found', `React draws nothing at (${x},${y}).`, {
        hint: 'A system bar or a native view may be there; check a screenshot.',
      });
    const { found } = answer;
    const sources = await locateSources(runtime, source ? [found, ...found.ancestors] : [], scope.call);
    return { lines, point, found, sources };
  },
  present({ lines, point, found, sources }, { includeProps, includeFrame, source }) {
    const parts = { ref: true, index: true, text: true, frame: includeFrame };
    const used = sources.get(found)?.usedAt;
    return [
      lines.line(found, parts) + (used?.line ? `  ${placeText(used)}:${used.column}` : briefSource(sources.get(found))),
      found.style !== undefined && `style ${lines.json(found.style)}`,
      includeProps && `props ${lines.json(found.props)}`,
      found.owners.length && `owners ${found.owners.join(' < ')}`,
      found.ancestors.length && 'ancestors, innermost first',
      ...found.ancestors.map(
        (above, level) =>
          ` ${lines.line(above, parts)}${briefSource(sources.get(above))}${lines.values(level < ANCESTORS_WITH_PROPS ? above : { ...above, props: undefined })}`,
      ),
      ...(source ? sourceNotes(sources.values(), found.hasSites) : []),
      ...lines.notes({ ...point, width: 0, height: 0 }),
    ]
      .flatMap((line) => (line ? offMargin(line) : []))
      .join('\n');
  },
});
