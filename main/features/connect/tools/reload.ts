import { z } from 'zod';
import type { BuildError } from '../../../../shared/dashboard/builds.ts';
import type { AppBuild } from '../../builds/app-build.ts';
import { errorText } from '../../builds/build-error.ts';
import { errorLines } from '../../logs/crashes.ts';
import { checkReload, guardReload } from '../../network/start-guard.ts';
import type { Call } from '../../../base/call.ts';
import { hasCode, ToolError } from '../../../base/errors.ts';
import { defineTool } from '../services.ts';
import { device } from '../../../calls/common-arguments.ts';
import { step } from '../../../calls/flow-steps.ts';

const RELOAD_TIMEOUT_MS = 120_000;

const buildFailed = (outcome: string, error: BuildError) =>
  new ToolError('build_failed', `${outcome}: ${errorText(error)}`, { hint: 'Fix it, then check get_bundle_status.' });

/** A bundle that does not compile starts no context, so the reload alone would wait out its whole deadline. */
async function failOnBuildError(build: AppBuild, call: Call): Promise<never> {
  for (;;) {
    const error = await call.until(build, 'changed', () => build.runtime.isStalled && build.error);
    if (error) throw buildFailed('The app could not load its bundle', error);
  }
}

export const reloadApp = defineTool({
  name: 'reload_app',
  group: 'connect',
  description:
    'Reload the app and wait until it is usable. Edits apply without this. Flutter: hot reload, or hot restart.',
  effect: 'act',
  listed: true,
  input: z.strictObject({ device, restart: z.boolean().default(false).describe('Flutter: hot restart') }),
  timeoutMs: () => RELOAD_TIMEOUT_MS,
  phrase: () => ['Reload the app'],
  record: () => [step('launchApp')],
  async run({ restart }, context) {
    const { app, builds, crashes, timeline, call } = context;
    const runtime = app().needRuntime();
    const build = builds.of(runtime);
    const error = await build?.errorOnDisk(call);
    if (error) throw buildFailed('Not reloaded, because that would leave no app running', error);
    await guardReload(context.mocks, app(), call);
    const after = timeline.seq;
    using reloading = call.step(RELOAD_TIMEOUT_MS);
    const outcome = await Promise.race([
      runtime.reload({ restart }, reloading),
      ...(build ? [failOnBuildError(build, reloading)] : []),
    ])
      .catch(async (failure: unknown) => {
        // An app that throws before it renders shows nothing, and the throw is the better answer.
        if (hasCode(failure, 'not_rendered')) await crashes.needNone(app(), 'The app reloaded', call);
        throw failure;
      })
      .finally(() =>
        reloading.cancel(new ToolError('cancelled', 'The reload has ended.', { hint: 'Nothing is left to do.' })),
      );
    await checkReload(context.mocks, app(), call);
    await crashes.needNone(app(), outcome, call);
    await runtime.flush(call);
    return { outcome, errors: timeline.list('log', { after, app: app().id }).filter(({ level }) => level === 'error') };
  },
  present: ({ outcome, errors }, _input, { vault }) => [outcome, ...errorLines(errors, vault)].join('\n'),
});
