// A mock often holds a token that its author made up. It looks like a credential, and must still be saved as it was written.
import { markerOf } from '../../../shared/network/secret.ts';
import { handlesIn } from '../../vault/markers.ts';
import type { Stores } from './record.ts';

type Witnesses = Pick<Stores, 'timeline' | 'vault'>;

/** Whether nobody named or typed a secret, and no real traffic carried it before a mock's answer did. */
function isMadeUp(handle: string, { timeline, vault }: Witnesses): boolean {
  const secret = vault.list().find((known) => known.handle === handle);
  if (secret?.source !== 'found') return false;
  if (!secret.origins.length) return true;
  const holds = (part: unknown) => JSON.stringify(part).includes(markerOf(handle));
  const first = timeline.list('request').find(holds);
  return first?.mockedBy !== undefined && !holds([first.url, first.requestHeaders, first.requestBody]);
}

/** A mock's fields for a file. Each is as it was written, unless it holds a real credential: then it is masked. */
export function withoutRealSecrets<Mock extends object>(mock: Mock, witnesses: Witnesses): Mock {
  const written = mock as Record<string, unknown>;
  const fields = Object.entries(witnesses.vault.redactData(written)).map(([name, masked]) => {
    const handlesOf = (value: unknown) => [...handlesIn(JSON.stringify(value ?? null))];
    const added = handlesOf(masked).filter((handle) => !handlesOf(written[name]).includes(handle));
    return [name, added.every((handle) => isMadeUp(handle, witnesses)) ? written[name] : masked];
  });
  return Object.fromEntries(fields) as Mock;
}
