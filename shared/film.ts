import type { Size } from './geometry.ts';

/** A kept picture of an app's screen. Its JPEG is fetched by id. */
export interface Still {
  id: string;
  app: string;
  time: number;
  /** The size of a delivered screenshot, which all coordinates refer to. */
  space: Size;
  /** The calls that began on this screen. */
  before: string[];
  /** The calls that left the screen like this. */
  after: string[];
}

/** The id of a picture in a call's result. */
export const resultImageId = (callId: string, index: number): string => `${callId}.${index}`;
