import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { packagePath } from '../../../base/package.ts';
import { nearest } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';

export const TOPICS = [
  'overview',
  'setup',
  'interact',
  'inspect',
  'logs',
  'network',
  'secrets',
  'state',
  'bundle',
  'terminal',
  'flutter',
  'flows',
];
const OTHER_NAMES = new Map(
  Object.entries({
    layout: 'inspect',
    components: 'inspect',
    screen: 'interact',
    mocks: 'network',
    build: 'bundle',
    builds: 'bundle',
    terminals: 'terminal',
    connect: 'setup',
  }),
);

export const getUsageGuide = defineTool({
  name: 'get_usage_guide',
  group: 'help',
  description: `How to do a job well. Topics: ${TOPICS.join(', ')}.`,
  effect: 'read',
  listed: true,
  input: z.strictObject({ topic: z.string().optional() }),
  async run(input) {
    const asked = input.topic?.trim().toLowerCase() || 'overview';
    const topic = OTHER_NAMES.get(asked) ?? asked;
    if (!TOPICS.includes(topic))
      throw badArguments(
        `There is no topic ${JSON.stringify(asked)}. Did you mean ${nearest(asked, TOPICS)[0]}?`,
        `The topics are ${TOPICS.join(', ')}.`,
      );
    return (await readFile(packagePath('resources', 'guides', `${topic}.md`), 'utf8')).trim();
  },
});
