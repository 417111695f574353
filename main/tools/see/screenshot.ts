import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { ResultImage } from '../../../shared/tools.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { defineAlias, defineTool } from '../../calls/tool.ts';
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
  input: z.strictObject({ device, outputPath }),
  async run(input, { app, call, caller }) {
    const target = await app().needDevice(call);
    const picture = await toPicture(await target.screenshot(call));
    const file = input.outputPath && path.resolve(caller.cwd ?? '', input.outputPath);
    if (file) await save(picture, file);
    return {
      text: `${target.name}  ${picture.width}x${picture.height}${file ? `  saved to ${file}` : ''}`,
      images: [toResultImage(picture)],
    };
  },
});

export const androidScreenshot = defineAlias(screenshot, {
  name: 'android_screenshot',
  description: 'A picture of an Android screen.',
  input: z.strictObject({ outputPath, deviceId: z.string().optional(), device }),
  map: (input) => ({ outputPath: input.outputPath, device: input.deviceId ?? input.device }),
});
