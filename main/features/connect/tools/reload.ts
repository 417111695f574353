import { z } from 'zod';
import type { BuildError } from '../../../../shared/dashboard/builds.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { AppBuild } from '../../builds/app-build.ts';
import { errorText } from '../../builds/build-error.ts';
import { fatalText } from '../../logs/crashes.ts';
import { checkReload, guardReload } from '../../network/start-guard.ts';
import { logText } from '../../../timeline/log-lines.ts';
import type { Call } from '../../../base/call.ts';
import { ToolError } from '../../../base/errors.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { device } from '../../../calls/common-arguments.ts';
import { step } from '../../../calls/flow-steps.ts';

const RELOAD_TIMEOUT_MS = 120_000;
const SUSPICIOUSLY_LONG_MS = 5000;
const MAX_ERRORS = 5;

const buildFailed = (outcome: string, error: BuildError) =>
  new ToolError('build_failed', `${outcome}: ${errorText(error)}`, { hint: 'Fix it, then check get_bundle_status.' });

const errorLines = (errors: Entry<'log'>[], { vault }: ToolContext) =>
  errors.slice(0, MAX_ERRORS).map((log) => `${logText(log, vault, 200)} (${log.id})`);

/** A bundle that does not compile starts no context, so the reload alone would wait out its whole deadline. */
async function failOnBuildError(build: AppBuild, { builds }: ToolContext, call: Call): Promise<never> {
  for (;;) {
    let checks = 0;
    await call.until(builds, 'metroError', () => checks++ > 0, SUSPICIOUSLY_LONG_MS);
    if (build.runtime.state !== 'connected') await build.compile(call);
    if (build.error) throw buildFailed('The app could not load its bundle', build.error);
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
      ...(build ? [failOnBuildError(build, context, reloading)] : []),
    ]).finally(() =>
      reloading.cancel(new ToolError('cancelled', 'The reload has ended.', { hint: 'Nothing is left to do.' })),
    );
    await checkReload(context.mocks, app(), call);
    await runtime.flush(call);
    await crashes.flush(app());
    const errors = timeline.list('log', { after, app: app().id }).filter(({ level }) => level === 'error');
    const crash = errors.find(({ fatal, epoch }) => fatal && epoch === runtime.epoch);
    if (!crash) return { outcome, errors };
    throw new ToolError(
      'app_crashed',
      [`${outcome}, but ${fatalText(crash)}`, ...errorLines(errors, context)].join('\n'),
      {
        hint: 'get_log_details has the stack. Fix it, then reload again.',
      },
    );
  },
  present: ({ outcome, errors }, _input, context) => [outcome, ...errorLines(errors, context)].join('\n'),
});
