import { expect, test } from 'vitest';
import { step } from '../../../calls/flow-steps.ts';
import { withStandIns } from './personal.ts';

test('steps type and look for the stand-ins that the recorded responses hold', () => {
  const body = JSON.stringify({ user: { name: 'Mark Okafor', email: 'mark84@fastmail.fm' } });
  const { rules, steps } = withStandIns(
    [{ url: '*/me', body }],
    [
      step('inputText', { text: 'mark84@fastmail.fm' }),
      step('tapOn', { text: 'Mark Okafor \\(you\\)' }),
      step('tapOn', { text: 'Mark as read' }),
      step('assertVisible', { text: 'Sent to mark\\d+@fastmail\\.fm' }),
      step('assertRoute', { name: 'Mark' }),
    ],
  );
  expect(JSON.parse(rules[0].body as string)).toEqual({ user: { name: 'Alex Doe', email: 'person2@example.com' } });
  expect(steps.map(({ input }) => input.text ?? input.name)).toEqual([
    'person2@example.com',
    'Alex Doe \\(you\\)',
    '.+ as read',
    'Sent to person\\d+@example\\.com',
    'Mark',
  ]);
});
