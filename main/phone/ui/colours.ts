import {
  Hct,
  MaterialDynamicColors,
  SchemeTonalSpot,
  DynamicColor,
  type DynamicScheme,
} from '@material/material-color-utilities';

/** What `PlatformColor` makes. */
export interface PlatformColour {
  resource_paths: string[];
}

/** A device takes this colour from its wallpaper. This is Material's baseline. */
const SEED = 0xff6750a4;
const PALETTES = {
  accent1: 'primaryPalette',
  accent2: 'secondaryPalette',
  accent3: 'tertiaryPalette',
  neutral1: 'neutralPalette',
  neutral2: 'neutralVariantPalette',
  error: 'errorPalette',
} as const;
const FIXED: Record<string, number> = {
  white: 0xffffffff,
  black: 0xff000000,
  transparent: 0,
  darker_gray: 0xffaaaaaa,
  background_light: 0xffffffff,
  background_dark: 0xff000000,
  primary_text_light: 0xff000000,
  primary_text_dark: 0xffffffff,
  secondary_text_light: 0xff323232,
  secondary_text_dark: 0xffbebebe,
  holo_blue_bright: 0xff00ddff,
  holo_blue_light: 0xff33b5e5,
  holo_blue_dark: 0xff0099cc,
  holo_green_light: 0xff99cc00,
  holo_green_dark: 0xff669900,
  holo_orange_light: 0xffffbb33,
  holo_orange_dark: 0xffff8800,
  holo_red_light: 0xffff4444,
  holo_red_dark: 0xffcc0000,
  holo_purple: 0xffaa66cc,
};
/** Theme attributes that are older than Material 3, each with the role that it has there. */
const OLDER_ATTRIBUTES: Record<string, string> = {
  textColor: 'onSurface',
  textColorPrimary: 'onSurface',
  textColorPrimaryInverse: 'inverseOnSurface',
  textColorSecondary: 'onSurfaceVariant',
  textColorTertiary: 'onSurfaceVariant',
  textColorHint: 'outline',
  textColorLink: 'primary',
  windowBackground: 'background',
  colorBackgroundFloating: 'surfaceContainer',
  colorForeground: 'onBackground',
  colorAccent: 'secondary',
  colorPrimaryDark: 'primary',
  colorButtonNormal: 'surfaceContainerHighest',
  colorControlNormal: 'onSurfaceVariant',
  colorControlActivated: 'primary',
  colorControlHighlight: 'outlineVariant',
  colorPrimaryInverse: 'inversePrimary',
  colorSurfaceInverse: 'inverseSurface',
  colorOnSurfaceInverse: 'inverseOnSurface',
};

const [LIGHT, DARK] = [false, true].map((isDark) => new SchemeTonalSpot(Hct.fromInt(SEED), isDark, 0)) as [
  DynamicScheme,
  DynamicScheme,
];

/** A role of Material 3, such as `onPrimaryContainer`, as ARGB. */
export function materialColour(role: string, isDark: boolean): number | undefined {
  const colour = (MaterialDynamicColors as unknown as Record<string, unknown>)[role];
  return colour instanceof DynamicColor ? colour.getArgb(isDark ? DARK : LIGHT) : undefined;
}

function systemColour(name: string): number | undefined {
  const [, palette = '', shade] = /^system_([a-z]+\d?)_(\d+)$/.exec(name) ?? [];
  if (Object.hasOwn(PALETTES, palette))
    return LIGHT[PALETTES[palette as keyof typeof PALETTES]].tone(100 - Number(shade) / 10);
  const [, role, mode] = /^system_(\w+?)(?:_(light|dark))?$/.exec(name) ?? [];
  if (!role) return Object.hasOwn(FIXED, name) ? FIXED[name] : undefined;
  return materialColour(
    role.replaceAll(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
    mode === 'dark',
  );
}

function resourceColour(path: string, isDark: boolean): number | undefined {
  const [, system] = /^@android:color\/(\w+)$/.exec(path) ?? [];
  if (system) return systemColour(system);
  const [, attribute] = /^\?(?:android:)?(?:attr\/)?(\w+)$/.exec(path) ?? [];
  if (!attribute) return undefined;
  const role = attribute.replace(/^color(\w)/, (_, letter: string) => letter.toLowerCase());
  return materialColour(OLDER_ATTRIBUTES[attribute] ?? role, isDark);
}

export const isPlatformColour = (value: unknown): value is PlatformColour =>
  typeof value === 'object' && value !== null && 'resource_paths' in value;

/** The first of its resources that Android or a Material theme has, as ARGB. The app's own resources are unknown here. */
export const resolveColour = ({ resource_paths }: PlatformColour, isDark: boolean): number | undefined =>
  Array.from(resource_paths, (path) => resourceColour(path, isDark)).find((colour) => colour !== undefined);
