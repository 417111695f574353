import { LRUCache } from 'lru-cache';
import type { ShownText } from '../../../shared/probe/screen.ts';
import type { Runtime } from '../../runtimes/runtime.ts';

const MAX_REMEMBERED = 200;
const SAME_PLACE_POINTS = 2;
const SECRET_NAME = /\b(pass ?(word|phrase|code)|passwd|pwd|pin|cv[cv]2?|card (number|no|num))$/;
const FILLER = /( (input|field|text|box|entry|confirm|confirmation|again|repeat|here))+$/;
/** "Email to reset your password", "Name this map pin". */
const OTHER_SUBJECT = /\b(e ?mail|user ?name|search|forgot|hint|map|postal|area)\b/;

/** Whether a label or testID says that its field is for a password or a card. */
export function namesSecret(name = ''): boolean {
  const words = name
    .replace(/\(.*\)/, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
  return SECRET_NAME.test(words.replace(FILLER, '')) && !OTHER_SUBJECT.test(words);
}

/** Whether `field` is `was` with its eye button pressed. Some apps mount another view for that, and a key can pass to another field. */
function isSameField(was: ShownText, field: ShownText): boolean {
  const isAsLong = Boolean(field.value) && was.value?.length === field.value?.length;
  if (was.key === field.key)
    return isAsLong || (was.label === field.label && was.testID === field.testID && !isAnonymous(field));
  const distance = Math.abs(was.frame.x - field.frame.x) + Math.abs(was.frame.y - field.frame.y);
  return isAsLong && distance <= SAME_PLACE_POINTS && was.label === field.label;
}

/** The system's tree only counts such fields, so the next screen's may get the same key. */
const isAnonymous = ({ key, label, testID }: ShownText) => key.startsWith('ax:') && !label && !testID;

/** Knows which of an app's plain fields hold a secret: by their names, because they were masked, or because one was typed there. */
export class SecretFields {
  /** The screen that was read last had one, or somebody has gone into a field since. */
  mayBeOnScreen = false;
  readonly #seen = new LRUCache<string, ShownText>({ max: MAX_REMEMBERED });
  readonly #typed = new LRUCache<string, string>({ max: MAX_REMEMBERED });
  #epoch?: number;

  constructor(private readonly runtime?: Runtime) {
    runtime?.capabilities.screen?.onFocus(() => (this.mayBeOnScreen = true));
  }

  /** The field counts as secret for as long as it holds this value. */
  receive(key: string, secret: string): void {
    this.#typed.set(key, secret);
  }

  mark<Item extends ShownText>(items: Item[]): Item[] {
    // Keys start again in each run.
    if (this.#epoch !== this.runtime?.epoch) for (const known of [this.#seen, this.#typed]) known.clear();
    this.#epoch = this.runtime?.epoch;
    const marked = items.map((item) => (item.kind === 'input' ? this.#markField(item) : item));
    this.mayBeOnScreen = marked.some(({ secure }) => secure);
    return marked;
  }

  #markField<Item extends ShownText>(field: Item): Item {
    const revealed = { ...field, secure: true, revealed: true };
    if (field.secure || namesSecret(field.label) || namesSecret(field.testID) || this.#wasSecure(field)) {
      this.#seen.set(field.key, field);
      return field.secure ? field : revealed;
    }
    const typed = this.#typed.get(field.key);
    return typed && field.value?.includes(typed) ? revealed : field;
  }

  #wasSecure(field: ShownText): boolean {
    return this.#seen.find((was) => isSameField(was, field)) !== undefined;
  }
}
