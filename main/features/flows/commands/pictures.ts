import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ToolError } from '../../../base/errors.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { diffImages } from '../../../imaging/diff.ts';
import { milliseconds, name, number } from '../format/fields.ts';
import { selector, type Selector } from '../format/selector.ts';
import { decode, encode, grab } from '../run/pixels.ts';
import type { FlowRun } from '../run/run.ts';
import { defineCommand, options } from './command.ts';

/** Maestro's figures. */
const STILL_SHARE = 0.005;
const ANIMATION_WAIT_MS = 15_000;
const DEFAULT_MATCH_PERCENT = 95;
const BASELINE_WAIT_MS = 2000;

const asPng = (file: string) => (/\.png$/i.test(file) ? file : `${file}.png`);

async function picture({ target, context }: FlowRun, cropOn?: Selector) {
  return grab(target.app, context.call, cropOn && (await target.need(cropOn)).element.frame);
}

async function save(file: string, png: Uint8Array): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, png);
}

async function untilStill(run: FlowRun, timeoutMs: number): Promise<boolean | undefined> {
  let before = await picture(run);
  return run.target.until(async () => {
    const previous = before;
    before = await picture(run);
    return (await diffImages(previous, before)).share < STILL_SHARE;
  }, timeoutMs);
}

const assertScreenshot = defineCommand({
  short: 'path',
  input: options({
    path: name,
    cropOn: selector.optional(),
    thresholdPercentage: number(0, 100).default(DEFAULT_MATCH_PERCENT),
  }),
  async run({ path: given, cropOn, thresholdPercentage }, run, { folder }) {
    const beside = resolveGiven(asPng(given), folder);
    const file =
      [beside, resolveGiven(asPng(given), run.context.caller.cwd)].find((each) => existsSync(each)) ?? beside;
    const [actualFile, diffFile] = [file.replace(/png$/i, 'actual.png'), file.replace(/png$/i, 'diff.png')];
    const tidy = () => Promise.all([actualFile, diffFile].map((each) => rm(each, { force: true })));
    if (run.options.updateBaselines) {
      await untilStill(run, BASELINE_WAIT_MS);
      await save(file, await encode(await picture(run, cropOn)));
      await tidy();
      return void run.outputs.push(`wrote the baseline ${file}`);
    }
    const hint = 'If the screen is right, run the flow with updateBaselines (--update-baselines on the command line).';
    if (!existsSync(file)) throw new ToolError('no_baseline', `There is no baseline ${file}.`, { hint });
    const baseline = await decode(await readFile(file));
    let actual = baseline;
    let diff: Awaited<ReturnType<typeof diffImages>> | undefined;
    const percent = () => 100 * (1 - (diff?.share ?? 1));
    const isAlike = await run.target.until(async () => {
      actual = await picture(run, cropOn);
      const fits = actual.raw.width === baseline.raw.width && actual.raw.height === baseline.raw.height;
      diff = fits ? await diffImages(baseline, actual) : undefined;
      return fits && percent() >= thresholdPercentage;
    }, BASELINE_WAIT_MS);
    if (isAlike) return void (await tidy());
    await save(actualFile, await encode(actual));
    if (diff) await save(diffFile, await diff.diffPng());
    const problem = diff
      ? `The screen matches ${(Math.floor(percent() * 100) / 100).toFixed(2)}% of its baseline, and ${thresholdPercentage}% is needed. Diff: ${diffFile}`
      : `The picture is ${actual.raw.width}x${actual.raw.height}, and its baseline ${baseline.raw.width}x${baseline.raw.height}. Picture: ${actualFile}`;
    throw new ToolError('screenshot_differs', problem, { hint });
  },
});

export const PICTURE_COMMANDS = {
  takeScreenshot: defineCommand({
    short: 'path',
    input: options({ path: name, cropOn: selector.optional() }),
    async run({ path: given, cropOn }, run) {
      const file = resolveGiven(asPng(given), run.context.caller.cwd);
      await save(file, await encode(await picture(run, cropOn)));
      run.outputs.push(`saved ${file}`);
    },
  }),
  assertScreenshot,
  waitForAnimationToEnd: defineCommand({
    input: options({ timeout: milliseconds.default(ANIMATION_WAIT_MS) }),
    run: async ({ timeout }, run) => ((await untilStill(run, timeout)) ? undefined : 'the screen kept moving'),
  }),
};
