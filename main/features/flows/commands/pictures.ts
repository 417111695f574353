import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { ToolError } from '../../../base/errors.ts';
import { resolveGiven } from '../../../base/paths.ts';
import { removeOwnFile, saveBeside, saveFile } from '../../../base/user-files.ts';
import { diffImages, diffThumbnails, toThumbnail } from '../../../imaging/diff.ts';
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

const isLfsPointer = (file: Buffer) => file.toString('latin1', 0, 64).startsWith('version https://git-lfs');
/** Updating baselines asks for them to be replaced. They get no checksum, so that no screenshot replaces one. */
const BASELINE = {
  mayReplace: (existing: Buffer) => existing.toString('latin1', 1, 4) === 'PNG' || isLfsPointer(existing),
};

const asPng = (file: string) => (/\.png$/i.test(file) ? file : `${file}.png`);

async function picture({ target, context }: FlowRun, cropOn?: Selector) {
  return grab(target.app, context.call, cropOn && (await target.need(cropOn)).element.frame);
}

async function untilStill(run: FlowRun, timeoutMs: number): Promise<boolean | undefined> {
  const { call } = run.context;
  const glimpse = async () => toThumbnail(await (await run.target.app.needDevice(call)).screenshot(call));
  let before = await glimpse();
  return run.target.until(async () => {
    const previous = before;
    before = await glimpse();
    return (await diffThumbnails(previous, before)).share < STILL_SHARE;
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
    const tidy = () => [actualFile, diffFile].forEach((each) => removeOwnFile(each, 'png'));
    if (run.options.updateBaselines) {
      await untilStill(run, BASELINE_WAIT_MS);
      saveFile(file, await encode(await picture(run, cropOn)), BASELINE);
      tidy();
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
    if (isAlike) return tidy();
    const savedActual = saveBeside(actualFile, await encode(actual), 'png');
    const savedDiff = diff && saveBeside(diffFile, await diff.diffPng(), 'png');
    const problem = diff
      ? `The screen matches ${(Math.floor(percent() * 100) / 100).toFixed(2)}% of its baseline, and ${thresholdPercentage}% is needed. Diff: ${savedDiff}`
      : `The picture is ${actual.raw.width}x${actual.raw.height}, and its baseline ${baseline.raw.width}x${baseline.raw.height}. Picture: ${savedActual}`;
    throw new ToolError('screenshot_differs', problem, { hint });
  },
});

export const PICTURE_COMMANDS = {
  takeScreenshot: defineCommand({
    short: 'path',
    input: options({ path: name, cropOn: selector.optional() }),
    async run({ path: given, cropOn }, run) {
      const file = resolveGiven(asPng(given), run.context.caller.cwd);
      saveFile(file, await encode(await picture(run, cropOn)), { format: 'png' });
      run.outputs.push(`saved ${file}`);
    },
  }),
  assertScreenshot,
  waitForAnimationToEnd: defineCommand({
    input: options({ timeout: milliseconds.default(ANIMATION_WAIT_MS) }),
    run: async ({ timeout }, run) => ((await untilStill(run, timeout)) ? undefined : 'the screen kept moving'),
  }),
};
