import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** Edits and reads the files of a running project. */
export function filesOf({ folder }) {
  const read = (file) => readFileSync(path.join(folder, file), 'utf8');
  const write = (file, text) => writeFileSync(path.join(folder, file), text);
  return {
    read,
    write,
    edit(file, from, to) {
      const edited = read(file).replace(from, to);
      if (edited === read(file)) throw new Error(`${file} has no ${from}`);
      write(file, edited);
    },
    /** `file:line` of the first line that holds `text`. */
    placeOf(file, text) {
      const index = read(file)
        .split('\n')
        .findIndex((line) => line.includes(text));
      if (index < 0) throw new Error(`${file} has no ${text}`);
      return `${file}:${index + 1}`;
    },
  };
}

/** The middle of the first `[left,top widthxheight]` in a result. */
export function middleOf(text) {
  const [x, y, width, height] = /\[(-?\d+),(-?\d+) (\d+)x(\d+)\]/.exec(text).slice(1).map(Number);
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

/** Waits for the newest save of a file to land, however loaded the machine is. */
export const landed = (mcp, file) => mcp.call('get_refresh_status', { sincePath: file, timeoutMs: 80_000 });
