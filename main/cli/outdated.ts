import type { EngineFile } from '../../shared/engine-file.ts';
import { installedBuild } from '../base/build.ts';
import { commandLine } from './connection-help.ts';

/** An engine goes on through an upgrade, since replacing it would end its terminals and phones. */
export const outdatedWarning = ({ build }: EngineFile): string | undefined =>
  build === installedBuild()
    ? undefined
    : `The running engine is of another build of Appglass. To replace it, run \`${commandLine('stop')}\` and start again.`;

export function warnIfOutdated(engine: EngineFile): void {
  const warning = outdatedWarning(engine);
  if (warning) console.error(warning);
}
