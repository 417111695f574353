import type { Apps } from '../../apps/apps.ts';
import { quote } from '../../base/text.ts';

const MAX_RECEIPT_TYPES = 10;

/** Puts every app's Redux actions on the timeline, and names them in receipts. */
export function recordActions(apps: Apps): void {
  const { runtimes, timeline } = apps;
  runtimes.on('added', (runtime) =>
    runtime.capabilities.stores?.onActions((actions) => {
      for (const action of actions) timeline.add('action', { ...action, ...runtime.runStamp });
    }),
  );
  apps.addReceiptSection(({ app, afterSeq }) => {
    const actions = timeline.list('action', { after: afterSeq, app: app.id });
    const counts = new Map<string, number>();
    for (const { type, count = 1 } of actions) counts.set(type, (counts.get(type) ?? 0) + count);
    const named = [...counts].map(
      ([type, count]) => `${/^\S+$/.test(type) ? type : quote(type)}${count > 1 ? ` (x${count})` : ''}`,
    );
    const more = named.length > MAX_RECEIPT_TYPES ? ` and ${named.length - MAX_RECEIPT_TYPES} more` : '';
    const uncopied = actions.reduce((sum, { count = 0 }) => sum + count, 0);
    const cut = uncopied ? `; ${uncopied} came too fast to keep their payloads and order` : '';
    return named.length ? [`redux ${named.slice(0, MAX_RECEIPT_TYPES).join(', ')}${more}${cut}`] : [];
  });
}
