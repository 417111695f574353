import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { bridgeCommand } from '../../base/agent-config.ts';
import { homeOf } from '../../base/config.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { packagePath } from '../../base/package.ts';
import type { Client } from './clients.ts';
import { withServer } from './entry.ts';
import { json } from './json.ts';
import { toml } from './toml.ts';

export interface SetupOptions {
  project?: boolean;
  print?: boolean;
}

interface Written {
  file: string;
  changed: boolean;
}

/** Replaces a file whole or not at all, keeping its permissions and any link to it. */
function replaceFile(file: string, content: string): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  mkdirSync(path.dirname(target), { recursive: true });
  const draft = `${target}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: statSync(target, { throwIfNoEntry: false })?.mode });
  renameSync(draft, target);
}

function update(file: string, edit: (text: string) => string): Written {
  const before = existsSync(file) ? new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)) : '';
  const after = edit(before);
  if (after !== before) replaceFile(file, after);
  return { file, changed: after !== before };
}

/** With `print`, returns the text to add by hand and writes nothing. */
export function setUp(client: Client, { project, print }: SetupOptions, env: NodeJS.ProcessEnv): string | Written[] {
  const places = project ? client.project : client.user(env);
  if (!places)
    throw new ToolError('unsupported', `${client.title} has no MCP settings for one project.`, {
      hint: 'Run it without --project.',
    });
  // A project's file is shared through version control, so it holds no path of this machine.
  const bridge = project ? { command: 'appglass', args: ['mcp'] } : bridgeCommand(env, homeOf(env));
  const format = places.settings.endsWith('.toml') ? toml : json;
  const edit = (text: string) => withServer(text, format, client.key, bridge, client.defaults);
  if (print) return edit('');
  const file = path.resolve(places.settings);
  let settings: Written;
  try {
    settings = update(file, edit);
  } catch (cause) {
    throw new ToolError('bad_settings', `${file} was left untouched: ${messageOf(cause)}.`, {
      hint: 'Put that right, save the file as UTF-8 and run this again, or add the entry that --print shows by hand.',
      cause,
    });
  }
  return [
    settings,
    update(path.resolve(places.skills, 'appglass', 'SKILL.md'), () =>
      readFileSync(packagePath('resources', 'skill', 'SKILL.md'), 'utf8'),
    ),
  ];
}
