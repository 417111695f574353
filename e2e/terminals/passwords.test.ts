import { expect } from 'vitest';
import { test } from './support.ts';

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
