import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { startProgram, test } from './support.ts';

test.for([
  ['turns echo off', 'stty -echo; printf "Speak, friend: "', 'mellon', 'mellon'],
  ['hides the typing itself', 'stty -echo -icanon; printf "? Password (for ada): › "', 'two<Space>words', 'two words'],
])('a password typed at a prompt that %s is never recorded', async ([, prompt, keys, typed], { sh, engine }) => {
  const recorded = [];
  engine.services.timeline.on('entry', (entry) => recorded.push(entry));
  const program = await sh(`${prompt}; read -r line; echo "got \${#line}: $line."`, { wait_for: ': ' });
  const { text } = await program.send(`${keys}<Enter>`, { wait_for: '/got.*\\./' });
  expect(text).toContain(`got ${typed.length}: [secret:password-`);
  expect(recorded.at(-1).args.keys).toMatch(/^\[secret:password-\d+\]<Enter>$/);
  for (const form of [keys, typed]) expect(JSON.stringify(recorded)).not.toContain(form);
});

test.for([
  ['a prompt that echoes', 'printf "Name: "'],
  ['a line editor', 'stty -echo -icanon; printf "Name: "'],
  ['a shell without echo', 'stty -echo; printf "ada: $ "'],
  ['a question about a password', 'printf "Save the password? [y/N]: "'],
])('what is typed at %s stays readable', async ([, prompt], { sh, engine }) => {
  const program = await sh(`${prompt}; read -r line`, { wait_for: ': ' });
  await program.send('lovelace<Enter>');
  expect(engine.services.timeline.list('call').at(-1).args.keys).toBe('lovelace<Enter>');
});

/** Reads a password as `getpass` does. */
const ask = (prompt, name) => `stty -echo; printf "${prompt}"; read -r ${name}; stty echo; echo;`;

test.for([
  ['is short', 'Password: ', '', 'x9z<Enter>', /x9z/],
  ['follows a key that clears the line', 'Password: ', '', '<C-u>quince<Enter>', /quince/],
  [
    'is the second of a call',
    'Password: ',
    ask('Repeat the password: ', 'b'),
    'heron<Enter>river<Enter>',
    /heron|river/,
  ],
  ['is asked for again in other words', 'Password: ', ask('Again: ', 'b'), 'cedar<Enter>stone<Enter>', /cedar|stone/],
])('a password that %s is not kept', async ([, prompt, more, keys, secret], { sh, engine }) => {
  const recorded = [];
  engine.services.timeline.on('entry', (entry) => recorded.push(entry));
  const program = await sh(`${ask(prompt, 'a')} ${more} echo done`, { wait_for: prompt });
  expect((await program.send(keys, { wait_for: 'done' })).matched).toBe(true);
  expect(JSON.stringify(recorded)).not.toMatch(secret);
});

test.for([
  ['', 'window<Enter>', '[secret:password]<Enter>'],
  ['printf "Username: "; read -r name;', 'grace<Enter>k7<Enter>', '…<Enter>[secret:password]<Enter>'],
])(
  'a password typed before its prompt is not kept, nor is its echo: %s',
  async ([first, keys, kept], { sh, engine, folder }) => {
    const script = `while [ ! -e go ]; do sleep 0.05; done; ${first} ${ask('Password: ', 'a')} echo "got \${#a}."`;
    const program = await sh(script, { cwd: folder });
    const password = keys.split('<Enter>').at(-2);
    await program.send(keys);
    await expect.poll(() => program.read()).toContain(password);
    writeFileSync(path.join(folder, 'go'), '');
    await program.wait(`got ${password.length}.`);
    await program.call('rc_read_stream');
    const { entries } = await engine.features.live.traces.create();
    const own = entries.filter(({ args }) => args?.session_id === program.session_id);
    expect(own[0].args.keys.replace(/-\d+/, '')).toBe(kept);
    expect(JSON.stringify(own.map(({ args, phrase, result }) => [args.keys, phrase, result]))).not.toContain(password);
  },
);

test('commands that are typed ahead become readable once the shell shows them', async ({ mcp, engine }) => {
  const shell = await startProgram(mcp, 'bash', ['--norc'], { env: { PS1: 'ada$ ' }, wait_for: 'ada$ ' });
  const keys = 'echo one<Enter>echo two<Enter>echo $((1 + 2))x<Enter>';
  await shell.send(keys, { wait_for: '3x' });
  expect(engine.services.timeline.list('call').at(-1).args.keys).toBe(keys);
  await shell.call('rc_stop', { signal: 'SIGKILL' });
});
