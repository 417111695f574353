import { z } from 'zod';
import { ToolError } from '../../../base/errors.ts';
import { plural, quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import type { StoredImage } from '../../../imaging/images.ts';
import { toResultImage } from './screenshot.ts';

type Outcome = { cleared: number } | { found: StoredImage[]; shown?: StoredImage };

function describe({ id, source, device, picture, time, group }: StoredImage): string {
  const frame = group ? `  ${group.id} frame ${group.frame}` : '';
  return `${id} ${source}  ${device}  ${picture.width}x${picture.height}  ${Math.round((Date.now() - time) / 1000)} s ago${frame}`;
}

export const getImages = defineTool({
  name: 'get_images',
  group: 'see',
  description: 'List the pictures that tools took, or fetch one by id, or a burst frame by groupId and frameIndex.',
  effect: 'read',
  readOnly: false,
  input: z.strictObject({
    list: z.boolean().optional().describe('Only describe them'),
    id: z.string().optional(),
    groupId: z.string().optional(),
    frameIndex: z.int().min(0).optional(),
    last: z.int().min(1).optional().describe('Only the newest N'),
    source: z.string().optional().describe('Only those taken by this tool'),
    clear: z.boolean().optional().describe('Hide those taken so far from your lists'),
  }),
  run({ list, id, groupId, frameIndex, last, source, clear }, { images, timeline, caller }): Outcome {
    if (frameIndex !== undefined && !groupId)
      throw badArguments('frameIndex counts within a burst.', 'Give its groupId too.');
    const unseen = images.all.filter(({ seq }) => seq > timeline.cursor(caller, 'image'));
    if (clear) {
      timeline.moveCursor(caller, 'image', '', images.all.at(-1)?.seq ?? 0);
      return { cleared: unseen.length };
    }
    const tool = source?.replace(/^(ios|android|ocr)_(?=screenshot)/, '');
    const found = ((id ?? groupId) ? images.all : unseen)
      .filter(
        (image) =>
          (!id || image.id === id) &&
          (!groupId || image.group?.id === groupId) &&
          (frameIndex === undefined || image.group?.frame === frameIndex) &&
          (!tool || image.source === tool),
      )
      .slice(last && -last);
    const [first] = found;
    if (!first && (id ?? groupId))
      throw new ToolError(
        'not_found',
        `There is no image ${quote(id ?? groupId ?? '')}${frameIndex === undefined ? '' : ` frame ${frameIndex}`}. Only the newest are kept.`,
        {
          hint: 'get_images with no arguments lists them.',
        },
      );
    return { found, shown: !list && (id ?? frameIndex) !== undefined ? first : undefined };
  },
  present(result) {
    if ('cleared' in result) return `Cleared ${plural(result.cleared, 'image')}.`;
    const { found, shown } = result;
    return {
      text: found.map(describe).join('\n') || 'No images.',
      images: shown ? [toResultImage(shown.picture)] : [],
    };
  },
});
