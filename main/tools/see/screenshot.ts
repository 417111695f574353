import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { centreOf } from '../../../shared/geometry.ts';
import type { ResultImage } from '../../../shared/tools.ts';
import { isControl, noteLines, screenLines } from '../../apps/screen/format.ts';
import { readScreen } from '../../apps/screen/screen.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { quote } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import { defineAlias, defineTool } from '../../calls/tool.ts';
import { drawLabels } from '../../imaging/labels.ts';
import { openCapture, toPicture, type Picture } from '../../imaging/picture.ts';
import { device } from '../arguments.ts';

const outputPath = z.string().optional().describe('Also save it here (.png or .jpg)');

export const toResultImage = ({ jpeg }: Picture): ResultImage => ({
  base64: jpeg.toString('base64'),
  mimeType: 'image/jpeg',
});

async function save(picture: Picture, file: string): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(
      file,
      /\.png$/i.test(file) ? await (await openCapture({ data: picture.jpeg })).png().toBuffer() : picture.jpeg,
    );
  } catch (cause) {
    throw new ToolError('cannot_write', `Cannot save the screenshot: ${messageOf(cause)}`, {
      hint: 'Give an outputPath in a folder that you can write to.',
      cause,
    });
  }
}

export const screenshot = defineTool({
  name: 'screenshot',
  group: 'see',
  description: "A picture of the screen. Its pixels are every tool's coordinates.",
  effect: 'read',
  listed: true,
  input: z.strictObject({
    device,
    refs: z.boolean().optional().describe('Draw refs on it'),
    ocr: z.boolean().optional().describe('Add the text in it, with positions'),
    outputPath,
  }),
  async run(input, { app, call, caller, images, ocr, vault }) {
    if (input.outputPath !== undefined && !/\.(png|jpe?g)$/i.test(input.outputPath))
      throw badArguments('outputPath must end in .png or .jpg.', 'Give the name of an image file.');
    const target = await app().needDevice(call);
    const [capture, screen] = await Promise.all([
      target.screenshot(call),
      input.refs ? readScreen(app(), call) : undefined,
    ]);
    let picture = await toPicture(capture);
    const lines: string[] = [];
    if (screen) {
      const marked = screen.elements.filter((element) => element.touchAt && isControl(element));
      picture = await drawLabels(
        picture,
        marked.map(({ ref, frame }) => ({ text: ref, frame: screen.space.rectToPixels(frame) })),
      );
      lines.push(...screenLines(screen, { vault, pressablesOnly: true }), ...noteLines(screen));
    }
    if (input.ocr) {
      const found = await ocr.read(capture, call);
      const places = found.map(
        ({ text, frame }) => `${quote(text)} (${Math.round(centreOf(frame).x)},${Math.round(centreOf(frame).y)})`,
      );
      lines.push(found.length ? 'OCR:' : 'OCR found no text', ...places);
    }
    const file = input.outputPath && path.resolve(caller.cwd ?? '', input.outputPath.replace(/^~(?=[\\/])/, homedir()));
    if (file) await save(picture, file);
    const { id } = images.add({ source: 'screenshot', device: target.name, picture });
    return {
      text: [
        `${id} ${target.name}  ${picture.width}x${picture.height}${file ? `  saved to ${file}` : ''}`,
        ...lines,
      ].join('\n'),
      images: [toResultImage(picture)],
    };
  },
});

export const androidScreenshot = defineAlias(screenshot, {
  name: 'android_screenshot',
  description: 'A picture of an Android screen.',
  input: z.strictObject({ outputPath, deviceId: z.string().optional(), device }),
  map: (input) => ({ outputPath: input.outputPath, device: input.deviceId ?? input.device ?? 'android' }),
});

export const iosScreenshot = defineAlias(screenshot, {
  name: 'ios_screenshot',
  description: 'A picture of an iOS simulator, or of an iPhone or iPad on USB.',
  input: z.strictObject({ outputPath, udid: z.string().optional(), device }),
  map: (input) => ({ outputPath: input.outputPath, device: input.udid ?? input.device ?? 'ios' }),
});
