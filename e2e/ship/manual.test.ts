import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Registry } from '../../main/calls/registry.ts';
import { GREETING } from '../../main/server/handshake.ts';
import { getPrompt, listPrompts } from '../../main/server/prompts.ts';
import { TOOLS } from '../../main/features/index.ts';
import manifest from '../../package.json' with { type: 'json' };
import { runCli } from '../support/cli.ts';

const pagesIn = (folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? path.join(folder, name) : []));
const read = (file) => readFileSync(file, 'utf8');

const PAGES = ['README.md', ...pagesIn('docs')];
const FOR_PEOPLE = PAGES.map(read).join('\n');
const FOR_AGENTS = [
  ...[...pagesIn('resources/guides'), ...pagesIn('resources/skill')].map(read),
  GREETING.instructions,
  ...listPrompts().map(
    ({ name, arguments: [subject] }) => getPrompt(name, { [subject.name]: 'x' }).messages[0].content.text,
  ),
].join('\n');
const SCHEMAS = new Map(
  new Registry(TOOLS).summaries().map(({ name, inputSchema }) => [name, inputSchema.properties ?? {}]),
);

const anchorsOf = (file) =>
  read(file)
    .match(/(?<=^#+ ).*/gm)
    .map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test('every link in the manual resolves, and the README links every page', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => ({
      page,
      file: file ? path.join(path.dirname(page), file) : page,
      anchor,
    })),
  );
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
  expect(links.filter(({ page }) => page === 'README.md').map(({ file }) => file)).toEqual(
    expect.arrayContaining(pagesIn('docs')),
  );
});

test('the guides, prompts and skill name only tools that exist', () => {
  const known = new Set(
    [...SCHEMAS].flatMap(([name, properties]) => [
      name,
      ...Object.entries(properties).flatMap(([key, { enum: words = [] }]) => [key, ...words]),
    ]),
  );
  expect(FOR_AGENTS.match(/\b[a-z]+(_[a-z]+)+\b/g).filter((word) => !known.has(word))).toEqual([]);
});

test('every call that they or the manual show has arguments and choices that exist', () => {
  const calls = [...`${FOR_AGENTS}\n${FOR_PEOPLE}`.matchAll(/\b(\w+) '?\{((?:[^{}\n]|\{[^{}\n]*\})*)\}/g)].filter(
    ([, tool]) => SCHEMAS.has(tool),
  );
  const wrong = calls.flatMap(([, tool, args]) =>
    args
      // Nested values and the commas inside strings are not arguments.
      .replace(/"(?:[^"\\]|\\.)*"/g, (text) => text.replace(/[,{}[\]]/g, ' '))
      .replace(/\{[^{}]*\}|\[[^\]]*\]/g, '')
      .split(',')
      .flatMap((argument) => {
        const [, name, choice] = /^\s*"?(\w+)"?(?:: *"([\w-]+)")?/.exec(argument) ?? [];
        const schema = SCHEMAS.get(tool)[name];
        return !name || (schema && (!choice || (schema.enum?.includes(choice) ?? true)))
          ? []
          : `${tool} {${argument.trim()}}`;
      }),
  );
  expect(calls.length).toBeGreaterThan(40);
  expect(wrong).toEqual([]);
});

test('every command, option and npm script in the manual exists', async () => {
  const lines = [...FOR_PEOPLE.matchAll(/(?<=^|`|\$ )(?:appglass|npm start --) (flow run|[a-z]+)([^`#\n]*)/gm)];
  const commands = new Set(lines.map(([, command]) => command));
  expect(commands).toContain('setup');
  for (const command of commands) {
    const { stdout } = await runCli([...command.split(' '), '--help'], process.env);
    expect(stdout).toContain(`Usage: appglass ${command}`);
    const options = lines.flatMap(([, name, rest]) => (name === command && rest.match(/(?<=[ [])--[a-z-]+/g)) || []);
    expect(stdout.match(/--[a-z-]+/g), command).toEqual(expect.arrayContaining(options));
  }
  expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining(FOR_PEOPLE.match(/(?<=npm run )[a-z:]+/g)));
});
