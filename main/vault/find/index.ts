import type { Finding, Search } from '../judge.ts';
import { findCards } from './cards.ts';
import { findNamed } from './named.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findShapes } from './shapes.ts';

/** The credentials that a text gives away by their name or their shape. They are in no order, and may overlap. */
export const findCredentials = (text: string, search: Search): Finding[] => [
  ...findPrivateKeys(text),
  ...findNamed(text, search),
  ...findShapes(text),
  ...findCards(text),
];
