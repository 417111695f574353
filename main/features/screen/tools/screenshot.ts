import { z } from 'zod';
import { centreOf } from '../../../../shared/geometry.ts';
import type { ResultImage } from '../../../../shared/tools.ts';
import type { App } from '../../../apps/app.ts';
import { isControl, noteLines, screenLines } from '../../../apps/screen/format.ts';
import { readScreen, toScreen, withGeometry, type Screen } from '../../../apps/screen/screen.ts';
import type { Call } from '../../../base/call.ts';
import { isTransient } from '../../../base/errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { quote } from '../../../base/text.ts';
import { saveFile } from '../../../base/user-files.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineAlias } from '../../../calls/tool.ts';
import { defineTool } from '../services.ts';
import { drawLabels } from '../../../imaging/labels.ts';
import { openCapture, toPicture, type Picture, type SafeCapture } from '../../../imaging/picture.ts';
import { device } from '../../../calls/common-arguments.ts';

/** A picture is most needed when the app is stuck, so it does not wait long for the app to describe its screen. */
const QUICK_READ_MS = 500;

const outputPath = z.string().optional().describe('Also save it here (.png or .jpg)');

export const toResultImage = ({ jpeg }: Picture): ResultImage => ({
  base64: jpeg.toString('base64'),
  mimeType: 'image/jpeg',
});

/** The screen as the app describes it, if it is in front and answers at once. The device is not asked. */
async function readQuickly(app: App, call: Call): Promise<Screen | undefined> {
  using step = call.step(QUICK_READ_MS);
  const snapshot = await app.can('screen')?.ask('readScreen', [], step).catch(ignoring(isTransient));
  return snapshot && !snapshot.obscured ? toScreen(app, await withGeometry(app, snapshot, call), call) : undefined;
}

/** A PNG is made from `source`, which JPEG has not blurred. */
async function save({ jpeg, width, height }: Picture, source: SafeCapture, file: string): Promise<void> {
  if (!/\.png$/i.test(file)) return saveFile(file, jpeg, { format: 'jpeg' });
  const png = await (await openCapture(source)).resize(width, height, { fit: 'fill' }).png().toBuffer();
  saveFile(file, png, { format: 'png' });
}

export const screenshot = defineTool({
  name: 'screenshot',
  group: 'see',
  description: "A picture of the screen. Its pixels are every tool's coordinates.",
  effect: 'read',
  listed: true,
  readOnly: false,
  input: z.strictObject({
    device,
    refs: z.boolean().optional().describe('Draw refs on it'),
    controls: z.boolean().optional().describe('List the controls'),
    ocr: z.boolean().optional().describe('Add the text in it, with positions'),
    outputPath,
  }),
  phrase: () => ['Take a screenshot'],
  async run(input, { app, call, caller, images, ocr }) {
    if (input.outputPath !== undefined && !/\.(png|jpe?g)$/i.test(input.outputPath))
      throw badArguments('outputPath must end in .png or .jpg.', 'Give the name of an image file.');
    const target = await app().needDevice(call);
    const reading = input.refs ? readScreen(app(), call) : readQuickly(app(), call);
    // A read that fails is thrown by the line after this one.
    const wasRead = reading.then(Boolean, () => false);
    const [capture, screen] = await Promise.all([app().pictures.take(call, { wasRead }), reading]);
    let picture = await toPicture(capture);
    if (screen && input.refs) {
      const marked = screen.elements.filter((element) => element.touchAt && isControl(element));
      picture = await drawLabels(
        picture,
        marked.map(({ ref, frame }) => ({ text: ref, frame: screen.space.rectToPixels(frame) })),
      );
    }
    const ocrLines = input.ocr ? await ocr.read(capture, call) : undefined;
    const file = input.outputPath && resolveGiven(input.outputPath, caller.cwd);
    if (file) await save(picture, input.refs ? { data: picture.jpeg, covers: capture.covers } : capture, file);
    const { id } = images.add({ source: 'screenshot', device: target.name, picture });
    return { id, deviceName: target.name, picture, covers: capture.covers, file, screen, ocrLines };
  },
  present({ id, deviceName, picture, covers, file, screen, ocrLines }, { refs, controls }, { vault }) {
    const lines = [`${id} ${deviceName}  ${picture.width}x${picture.height}${file ? `  saved to ${file}` : ''}`];
    if (covers) lines.push('note Secrets are painted over in slate grey.');
    if (screen && (refs || controls))
      lines.push(...screenLines(screen, { vault, pressablesOnly: true }), ...noteLines(screen));
    else if (screen) lines.push(...screen.notes.map((note) => `note ${note}`));
    else if (controls) lines.push('controls: no app in front described them; get_screen_state asks the system');
    if (ocrLines) {
      const places = ocrLines.map(
        ({ text, frame }) => `${quote(text)} (${Math.round(centreOf(frame).x)},${Math.round(centreOf(frame).y)})`,
      );
      lines.push(places.length ? 'OCR:' : 'OCR found no text', ...places);
    }
    return { text: lines.join('\n'), images: [toResultImage(picture)] };
  },
});

export const androidScreenshot = defineAlias(screenshot, {
  name: 'android_screenshot',
  description: 'A picture of an Android screen, and the controls on it.',
  input: z.strictObject({ outputPath, deviceId: z.string().optional(), device }),
  map: (input) => ({
    outputPath: input.outputPath,
    controls: true,
    device: input.deviceId ?? input.device ?? 'android',
  }),
});

export const iosScreenshot = defineAlias(screenshot, {
  name: 'ios_screenshot',
  description: 'A picture of an iOS simulator, or of an iPhone or iPad on USB, and the controls on it.',
  input: z.strictObject({ outputPath, udid: z.string().optional(), device }),
  map: (input) => ({ outputPath: input.outputPath, controls: true, device: input.udid ?? input.device ?? 'ios' }),
});
