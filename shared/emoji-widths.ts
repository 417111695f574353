interface WidthProvider {
  charProperties(this: WidthProvider, codePoint: number, preceding: number): number;
}

const FIRST_NEWER_EMOJI = 0x1f6d0;
const KNOWN_EMOJI = 0x1f600;
const EMOJI = /\p{Emoji_Presentation}/u;

/** It runs for every character. V8 inlines one function that all terminals share; a closure each costs a quarter of the time. */
function measureNewerEmojiAsOld(this: WidthProvider, codePoint: number, preceding: number): number {
  const isNewerEmoji = codePoint >= FIRST_NEWER_EMOJI && EMOJI.test(String.fromCodePoint(codePoint));
  const addon = Object.getPrototypeOf(this) as WidthProvider;
  return addon.charProperties.call(this, isNewerEmoji ? KNOWN_EMOJI : codePoint, preceding);
}

/** The tables of xterm.js's grapheme addon lack recent emoji. Call it once the addon is loaded. */
export function widenNewerEmoji(graphemesAddon: object): void {
  const { _provider15Graphemes: provider } = graphemesAddon as { _provider15Graphemes: WidthProvider };
  provider.charProperties = measureNewerEmojiAsOld;
}
