import sharp from 'sharp';
import { COVER_RGBA } from '../../main/imaging/cover.ts';

export const pictureOf = (result) => Buffer.from(result.content.find(({ type }) => type === 'image').data, 'base64');

/** The share of a picture that has the colour which hides secrets, to the nearest 0.1%. */
export async function coveredShare(picture) {
  const data = await sharp(picture).removeAlpha().raw().toBuffer();
  let covered = 0;
  for (let at = 0; at < data.length; at += 3)
    if ([0, 1, 2].every((channel) => Math.abs(data[at + channel] - COVER_RGBA[channel]) < 6)) covered++;
  return Math.round((3000 * covered) / data.length) / 1000;
}
