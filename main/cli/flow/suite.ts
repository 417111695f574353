import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { ToolError } from '../../base/errors.ts';
import { SECRET_PREFIX, secretsIn, type NamedSecrets } from '../../base/named-secrets.ts';
import { plural } from '../../base/text.ts';
import { Registry } from '../../calls/registry.ts';
import { allSteps, type Flow } from '../../features/flows/format/flow.ts';
import { FlowLoader } from '../../features/flows/format/load.ts';
import { writeFlow } from '../../features/flows/format/write.ts';
import { checkVariables } from '../../features/flows/run/check.ts';
import { TOOLS } from '../../features/index.ts';
import { Vault } from '../../vault/vault.ts';

export interface FlowOptions {
  env?: Record<string, string>;
  includeTags?: string[];
  excludeTags?: string[];
  device?: string;
  metroPort?: number;
  adb?: string;
  url?: string;
  wait?: number;
  junit?: string;
  output: string;
  updateBaselines?: boolean;
  print?: boolean;
}

/** As in Maestro, a folder's subfolders hold subflows, and its config.yaml is not a flow. */
const filesIn = (given: string) =>
  statSync(given, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(given)
        .filter((name) => /^[^.].*\.ya?ml$/i.test(name) && !/^config\.ya?ml$/i.test(name))
        .sort()
        .map((name) => path.join(given, name))
    : [given];

/** Maestro passes on the shell's variables that start with MAESTRO_. A named secret is a variable too. */
export function variablesOf({ env }: FlowOptions, secrets: NamedSecrets): Record<string, string> {
  const maestro = Object.entries(process.env).filter(([name]) => name.startsWith('MAESTRO_'));
  return {
    ...Object.fromEntries(maestro.map(([name, value = '']) => [name, value])),
    ...Object.fromEntries(Object.entries(secrets).map(([name, value]) => [name.slice(SECRET_PREFIX.length), value])),
    ...env,
  };
}

/** The chosen flows, every one checked whole. All that are wrong are named at once. */
export function loadSuite(paths: string[], options: FlowOptions, secrets: NamedSecrets): Flow[] {
  const registry = new Registry(TOOLS);
  const problems: ToolError[] = [];
  const flows = paths.flatMap(filesIn).flatMap((file) => {
    try {
      const flow = new FlowLoader(registry, process.cwd()).fromFile(file);
      const hasAny = (tags?: string[]) => tags?.some((tag) => flow.tags.includes(tag));
      if (hasAny(options.excludeTags) || hasAny(options.includeTags) === false) return [];
      checkVariables(flow, variablesOf(options, secrets));
      return flow;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      problems.push(error);
      return [];
    }
  });
  if (problems[0])
    throw new ToolError('bad_flow', problems.map(({ message }) => message).join('\n'), { hint: problems[0].hint });
  if (!flows.length) throw new ToolError('no_flows', 'No flow was chosen.', { hint: 'Check the paths and the tags.' });
  return flows;
}

export function checkFlows(paths: string[], options: FlowOptions): boolean {
  for (const flow of loadSuite(paths, options, secretsIn(process.env)))
    console.log(
      options.print
        ? writeFlow({ ...flow, name: undefined }, new Vault(false))
        : `ok ${flow.file}: ${plural(allSteps(flow).length, 'step')}`,
    );
  return true;
}
