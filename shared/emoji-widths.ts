interface WidthProvider {
  charProperties(codePoint: number, preceding: number): number;
}

const FIRST_NEWER_EMOJI = 0x1f6d0;
const KNOWN_EMOJI = 0x1f600;
const EMOJI = /\p{Emoji_Presentation}/u;

/** The tables of xterm.js's grapheme addon lack recent emoji, so each is measured as an old one is. Call it once the addon is loaded. */
export function widenNewerEmoji(graphemesAddon: object): void {
  const { _provider15Graphemes: provider } = graphemesAddon as { _provider15Graphemes: WidthProvider };
  const measure = provider.charProperties.bind(provider);
  provider.charProperties = (codePoint, preceding) =>
    measure(
      codePoint >= FIRST_NEWER_EMOJI && EMOJI.test(String.fromCodePoint(codePoint)) ? KNOWN_EMOJI : codePoint,
      preceding,
    );
}
