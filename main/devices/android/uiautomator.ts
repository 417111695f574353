import { randomUUID } from 'node:crypto';
import type { ElementKind, ScreenSnapshot } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import { toSnapshot, type AxNode } from '../accessibility.ts';
import { refusal } from '../refusal.ts';
import type { AndroidScreen } from './android-screen.ts';
import { parseBounds } from './dumpsys.ts';
import type { AndroidShell } from './shell.ts';

interface XmlNode {
  $?: Partial<Record<string, string>>;
  node?: XmlNode[];
}

const MAX_DEPTH = 1000;

function kindOf(attributes: NonNullable<XmlNode['$']>): ElementKind {
  const className = attributes.class ?? '';
  if (/EditText|AutoCompleteTextView/.test(className)) return 'input';
  if (attributes.checkable === 'true') return 'switch';
  if (attributes.clickable === 'true' || attributes['long-clickable'] === 'true' || className.endsWith('Button'))
    return 'button';
  if (className.includes('Image')) return 'image';
  return attributes.text || attributes['content-desc'] ? 'text' : 'view';
}

function toNode({ $: attributes = {}, node = [] }: XmlNode, pixelsPerPoint: number): AxNode {
  const { text = '', hint = '', 'content-desc': description = '', 'resource-id': id = '' } = attributes;
  const kind = kindOf(attributes);
  const flag = (name: string) => attributes[name] === 'true' || undefined;
  // A native layout gives nearly every container an id, which says nothing about the screen. A testID has no prefix.
  const isLayoutId = kind === 'view' && id.includes(':id/');
  return {
    kind,
    label: kind === 'input' ? description || hint : text || description,
    // An empty field reports its hint as its text.
    value: kind === 'input' ? (text === hint ? '' : text) : undefined,
    testID: isLayoutId ? undefined : id.replace(/^[\w.]+:id\//, '') || undefined,
    frame: parseBounds(attributes.bounds ?? '', pixelsPerPoint),
    checked: kind === 'switch' ? attributes.checked === 'true' : undefined,
    disabled: attributes.enabled === 'false' || undefined,
    focused: kind === 'input' ? flag('focused') : undefined,
    selected: flag('selected'),
    secure: flag('password'),
    clips: flag('scrollable'),
    // Flutter and Compose describe their widgets as plain Views, in reading order.
    covers: attributes.class !== 'android.view.View',
    children: node.map((child) => toNode(child, pixelsPerPoint)),
  };
}

export async function readHierarchy(shell: AndroidShell, screen: AndroidScreen, call: Call): Promise<ScreenSnapshot> {
  // A failed dump exits with 0 and leaves the old file, so each has a name of its own.
  const file = `/data/local/tmp/appglass-${randomUUID()}.xml`;
  const [output, { XMLParser }] = await Promise.all([
    shell.output(
      [
        ['uiautomator', 'dump', file],
        ['cat', file],
        ['rm', '-f', file],
      ],
      call,
    ),
    import('fast-xml-parser'),
  ]);
  const [xml] = /<hierarchy.*<\/hierarchy>/s.exec(output) ?? [];
  if (!xml)
    throw refusal(
      `${shell.serial} did not describe its screen`,
      /ERROR: .*|Killed/.exec(output)?.[0] ?? output,
      output.includes('idle state')
        ? 'The screen never stands still, which uiautomator needs. Use screenshot with OCR, and tap by coordinates.'
        : 'Unlock the device, stop any other UI automation (Appium, Maestro), and try again.',
      'no_accessibility',
    );
  const { hierarchy } = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    attributesGroupName: '$',
    htmlEntities: true,
    trimValues: false,
    maxNestedTags: MAX_DEPTH,
    isArray: (name) => name === 'node',
  }).parse(xml) as { hierarchy: XmlNode };
  screen.noteRotation(Number(hierarchy.$?.rotation ?? screen.known.rotation));
  const { sizePx, pixelsPerPoint } = screen.known;
  const roots = hierarchy.node ?? [];
  return toSnapshot(
    roots.map((root) => toNode(root, pixelsPerPoint)),
    { width: sizePx.width / pixelsPerPoint, height: sizePx.height / pixelsPerPoint },
    roots[0]?.$?.package ?? '',
  );
}
