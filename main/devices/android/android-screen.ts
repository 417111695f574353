import type { Size } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Capture } from '../../imaging/picture.ts';
import type { SystemUi } from '../device.ts';
import { PNG_SIGNATURE, pngSize } from '../png.ts';
import { refusal } from '../refusal.ts';
import { parseActiveDisplayId, parseDisplay, parseSystemUi, turned, type AndroidDisplay } from './dumpsys.ts';
import type { AndroidShell } from './shell.ts';

const PANEL_COMMANDS = [
  ['wm', 'size'],
  ['wm', 'density'],
];
export const DISPLAY_COMMANDS = [...PANEL_COMMANDS, ['dumpsys', 'window', 'displays']];
const MAX_PREAMBLE_BYTES = 2048;
const RGBA_FORMATS = [1, 2];
/** Newer versions add a word for the colour space. */
const RAW_HEADER_BYTES = [12, 16];

interface Frame {
  capture: Capture;
  sizePx: Size;
  /** screencap warns before the image when it had several displays to choose from. */
  hasPreamble: boolean;
}

function parseFrame(bytes: Buffer): Frame | undefined {
  const head = bytes.subarray(0, MAX_PREAMBLE_BYTES);
  const png = head.indexOf(PNG_SIGNATURE);
  if (png >= 0)
    return { capture: { data: bytes.subarray(png) }, sizePx: pngSize(bytes.subarray(png)), hasPreamble: png > 0 };
  const lineStarts = [0, ...[...head.toString('latin1').matchAll(/\n/g)].map(({ index }) => index + 1)];
  for (const at of lineStarts.filter((start) => start + 12 < bytes.length)) {
    const raw = { width: bytes.readUInt32LE(at), height: bytes.readUInt32LE(at + 4) };
    const start = bytes.length - raw.width * raw.height * 4;
    if (RGBA_FORMATS.includes(bytes.readUInt32LE(at + 8)) && RAW_HEADER_BYTES.includes(start - at))
      return { capture: { data: bytes.subarray(start), raw }, sizePx: raw, hasPreamble: at > 0 };
  }
  return undefined;
}

/** A device's display: its geometry, kept up to date by whatever reveals it, and its pixels. */
export class AndroidScreen {
  #hasSeveralDisplays = false;

  constructor(
    private readonly shell: AndroidShell,
    public known: AndroidDisplay,
    /** Encoding a PNG takes a device longer than sending bare pixels over loopback does. */
    private prefersRaw: boolean,
  ) {}

  async refresh(call: Call): Promise<AndroidDisplay> {
    return (this.known = parseDisplay(await this.shell.output(DISPLAY_COMMANDS, call)));
  }

  /** The whole dump holds the displays too, so one round trip gives both. */
  async readWindows(call: Call): Promise<SystemUi> {
    const output = await this.shell.output([...PANEL_COMMANDS, ['dumpsys', 'window']], call);
    return parseSystemUi(output, (this.known = parseDisplay(output)));
  }

  noteRotation(rotation: number): void {
    this.known = { ...this.known, rotation, sizePx: turned(this.known.sizePx, rotation - this.known.rotation) };
  }

  async capture(call: Call): Promise<Capture> {
    let frame = await this.#grab(call);
    if (frame.hasPreamble && !this.#hasSeveralDisplays) {
      this.#hasSeveralDisplays = true;
      frame = await this.#grab(call);
    }
    const { sizePx } = frame;
    if (sizePx.width !== this.known.sizePx.width || sizePx.height !== this.known.sizePx.height)
      this.known = { ...(await this.refresh(call)), sizePx };
    return frame.capture;
  }

  async #grab(call: Call): Promise<Frame> {
    // Folding changes the lit panel at any time.
    const id =
      this.#hasSeveralDisplays && parseActiveDisplayId(await this.shell.output([['dumpsys', 'display']], call));
    const screencap = (...flags: string[]) => this.shell.exec(['screencap', ...flags, ...(id ? ['-d', id] : [])], call);
    const raw = this.prefersRaw ? parseFrame(await screencap()) : undefined;
    if (raw) return raw;
    const bytes = await screencap('-p');
    const frame = parseFrame(bytes);
    if (frame) {
      this.prefersRaw = false;
      return frame;
    }
    const hint = 'Wake and unlock the device. A window with FLAG_SECURE cannot be captured.';
    if (!bytes.length) throw new ToolError('bad_image', `${this.shell.serial} sent an empty screenshot.`, { hint });
    const said = bytes.toString('latin1', 0, 200).replace(/[^ -~\n].*/s, '');
    throw refusal(`${this.shell.serial} sent no image`, said, hint, 'bad_image');
  }
}
