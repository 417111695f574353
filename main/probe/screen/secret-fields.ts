// Fields that an app has declared to be for a password or a payment card.
import type { ScreenElement } from '../../../shared/screen.ts';
import type { HostNode } from './host-tree.ts';
import { fromOwners } from './kinds.ts';
import { flag } from './naming.ts';

/** HTML's autofill tokens, and those of React Native's `autoComplete` and `textContentType`. */
const SECRET_HINT = /password|\bcc-(number|csc|exp)|creditCard(Number|SecurityCode|Expiration)/i;

export function secrecyOf(isMasked: unknown, hints: unknown[]): Pick<ScreenElement, 'secure' | 'revealed'> {
  const revealed = flag(!isMasked && hints.some((hint) => typeof hint === 'string' && SECRET_HINT.test(hint)));
  return { secure: flag(isMasked) ?? revealed, revealed };
}

export function nativeSecrecy({ fiber, props }: HostNode): ReturnType<typeof secrecyOf> {
  // React Native hands the native view only its own platform's hint.
  const written = ['autoComplete', 'textContentType'].map((hint) => fromOwners(fiber, (owner) => owner[hint]));
  return secrecyOf(props.secureTextEntry, written);
}
