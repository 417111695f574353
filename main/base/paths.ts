import { homedir } from 'node:os';
import path from 'node:path';

/** No shell stands between a caller and us, so a leading `~` arrives as it was typed. */
export const expandHome = (file: string): string => file.replace(/^~(?=$|[\\/])/, () => homedir());

/** A path as a caller types it, made absolute against the caller's folder. */
export const resolveGiven = (file: string, cwd = process.cwd()): string => path.resolve(cwd, expandHome(file));
