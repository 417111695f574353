import path from 'node:path';
import type { Command } from 'commander';
import { parseExact } from '../../../shared/exact-json.ts';
import { homeOf } from '../../base/config.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { writePrivate } from '../../base/home.ts';
import { EngineClient } from '../engine-client.ts';
import { warnIfOutdated } from '../outdated.ts';

/** Every `appglass call` is the same caller, so that `clear_logs` holds for the next one. */
const SESSION_ID = `cli.${Buffer.from('appglass call').toString('base64url')}`;

function parseArgs(json: string): unknown {
  try {
    const args = parseExact(json);
    if (json.trimStart().startsWith('{')) return args;
    throw new Error(`${json} is not an object`);
  } catch (cause) {
    throw new ToolError('bad_arguments', `The arguments are not JSON with named fields: ${messageOf(cause)}`, {
      hint: `Quote one JSON object, for example '{"text": "Pay"}'.`,
      cause,
    });
  }
}

export function addCallCommand(program: Command): void {
  program
    .command('call')
    .description('call one tool; exits 1 when it fails')
    .argument('<tool>')
    .argument('[json]', 'its arguments', '{}')
    .option('--json', 'print the whole MCP result')
    .action(async (name: string, json: string, options: { json?: boolean }) => {
      const home = homeOf(process.env);
      const engine = new EngineClient(home, { sessionId: SESSION_ID });
      const result = await engine.callTool(name, parseArgs(json));
      warnIfOutdated(await engine.find());
      process.exitCode = result.isError ? 1 : 0;
      if (options.json) return console.log(JSON.stringify(result));
      result.content.forEach((part, index) => {
        // Later text parts are the developer's notes, which must not end up in piped JSON.
        if (part.type === 'text') (index ? console.error : console.log)(part.text);
        if (part.type !== 'image') return;
        const file = path.join(home, `call-image-${index}.${part.mimeType.replace('image/', '')}`);
        writePrivate(file, Buffer.from(part.data, 'base64'));
        console.log(`image: ${file}`);
      });
    });
}
