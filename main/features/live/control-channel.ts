import { z } from 'zod';
import { MAX_NOTE_CHARS } from '../../../shared/dashboard/live.ts';
import { readScreen } from '../../apps/screen/screen.ts';
import { Call } from '../../base/call.ts';
import { describeSubject } from './note-subject.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const READ_TIMEOUT_MS = 10_000;

const optional = z.string().optional();
const subject = z.union([
  z.object({
    kind: z.literal('element'),
    app: z.string(),
    label: z.string(),
    ref: optional,
    component: optional,
    source: optional,
  }),
  z.object({ kind: z.enum(['request', 'log', 'call']), id: z.string() }),
]);
const note = z.object({
  text: z
    .string()
    .trim()
    .min(1, 'A note needs some text.')
    .max(MAX_NOTE_CHARS, `A note is at most ${MAX_NOTE_CHARS} characters.`),
  subject: subject.optional(),
});

/** The developer's controls. They exist only here, behind the viewer's token, and no tool reaches them. */
export const controlChannel: Channel<Services> = (viewer, services) => {
  const { pipeline, control, demo, apps, vault } = services;
  viewer.mirror('control', control, 'changed', () => vault.redactData(control.state));
  viewer.mirror('demo', demo, 'changed', () => vault.redactData(demo.state));

  viewer.handle(
    'control.set',
    z.object({ paused: z.boolean().optional(), readOnly: z.boolean().optional() }),
    (change) => control.set(change),
  );
  viewer.handle('calls.cancel', z.object({ id: z.string() }), ({ id }) => pipeline.cancel(id, 'the developer'));
  viewer.handle('notes.add', note, async ({ text, subject: about }) => {
    using call = new Call(READ_TIMEOUT_MS, viewer.signal);
    control.notes.add(text, about && (await describeSubject(about, services, call)));
  });
  viewer.handle('notes.withdraw', z.object({ id: z.number() }), ({ id }) => control.notes.withdraw(id));
  viewer.handle('screen.elements', z.object({ app: z.string() }), async ({ app }) => {
    using call = new Call(READ_TIMEOUT_MS, viewer.signal);
    const { elements, space, source } = await readScreen(apps.pick({ device: app }), call);
    return elements
      .filter(({ seen, touchAt, focused }) => seen ?? touchAt ?? focused)
      .map(({ ref, kind, label, frame, component, focused, secure }) => ({
        ref,
        kind,
        label: vault.redact(label),
        frame: space.rectToPixels(frame),
        component,
        focused,
        secure,
        reportsTouches: source === 'runtime',
      }));
  });
  viewer.handle('demo.start', z.undefined(), () => demo.play());
  viewer.handle('demo.stop', z.undefined(), () => demo.stop());
};
