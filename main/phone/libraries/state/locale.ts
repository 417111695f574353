import currencies from 'country-to-currency';
import { syncMethods } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';
import { watch } from './watch.ts';

/** Node 20 has these as properties, and later ones as methods. */
interface LocaleInfo extends Intl.Locale {
  textInfo?: { direction: string };
  weekInfo?: { firstDay: number };
  getTextInfo?(): { direction: string };
  getWeekInfo?(): { firstDay: number };
}

const US_UNITS = ['US', 'LR', 'MM'];
const FAHRENHEIT = ['US', 'BS', 'BZ', 'KY', 'PR', 'PW'];

/** What ICU knows of the phone's locale. The time zone is the host's, as the app's `Date` has it. */
function describe({ ui }: Run) {
  const tag = ui.handset.config.locale;
  const locale: LocaleInfo = new Intl.Locale(tag);
  const { language, script, region } = locale;
  const currency = (currencies as Record<string, string>)[region ?? ''];
  const parts = new Intl.NumberFormat(tag, currency ? { style: 'currency', currency } : {}).formatToParts(1);
  const plain = new Intl.NumberFormat(tag).formatToParts(1234567.5);
  const part = (among: Intl.NumberFormatPart[], wanted: string) => among.find(({ type }) => type === wanted)?.value;
  const { calendar, timeZone, hour12 } = new Intl.DateTimeFormat(tag, { hour: 'numeric' }).resolvedOptions();
  return {
    tag,
    language,
    script,
    region,
    currency,
    calendar,
    timeZone,
    symbol: part(parts, 'currency'),
    decimalSeparator: part(plain, 'decimal'),
    groupingSeparator: part(plain, 'group'),
    direction: (locale.getTextInfo?.() ?? locale.textInfo)?.direction,
    /** Monday is 1. */
    firstDay: (locale.getWeekInfo?.() ?? locale.weekInfo)?.firstDay ?? 1,
    is24Hour: !hour12,
    units: region === 'GB' ? 'uk' : US_UNITS.includes(region ?? '') ? 'us' : 'metric',
    temperatureUnit: FAHRENHEIT.includes(region ?? '') ? 'fahrenheit' : 'celsius',
  };
}

function expoLocale(run: Run) {
  const { region = null, currency = null, symbol = null, script = null, ...locale } = describe(run);
  return {
    languageTag: locale.tag,
    languageCode: locale.language,
    languageScriptCode: script,
    regionCode: region,
    languageRegionCode: region,
    textDirection: locale.direction,
    decimalSeparator: locale.decimalSeparator,
    digitGroupingSeparator: locale.groupingSeparator,
    measurementSystem: locale.units,
    temperatureUnit: locale.temperatureUnit,
    currencyCode: currency,
    currencySymbol: symbol,
    languageCurrencyCode: currency,
    languageCurrencySymbol: symbol,
  };
}

export const expoLocalization: Library = {
  package: 'expo-localization',
  versions: '>=16',
  expoModules(run, linked) {
    for (const event of ['onLocaleSettingsChanged', 'onCalendarSettingsChanged'])
      watch(
        run,
        ({ locale }) => locale,
        () => linked.emitExpo('ExpoLocalization', event),
      );
    const { languageTag, regionCode, textDirection } = expoLocale(run);
    return {
      ExpoLocalization: {
        // SDK 53 still has these constants.
        ...run.js.copy({
          locale: languageTag,
          locales: [languageTag],
          region: regionCode,
          isRTL: textDirection === 'rtl',
        }),
        timezone: describe(run).timeZone,
        ...syncMethods(run.js, {
          getLocales: () => [expoLocale(run)],
          getCalendars() {
            const { calendar, timeZone, is24Hour, firstDay } = describe(run);
            // Sunday is 1 here.
            return [{ calendar, timeZone, uses24hourClock: is24Hour, firstWeekday: (firstDay % 7) + 1 }];
          },
        }),
      },
    };
  },
};

export const localize: Library = {
  package: 'react-native-localize',
  versions: '>=3',
  modules: (run) => ({
    RNLocalize: syncMethods(run.js, {
      getLocales() {
        const { tag, language, script, region = 'US', direction } = describe(run);
        return [
          {
            languageTag: tag,
            languageCode: language,
            scriptCode: script,
            countryCode: region,
            isRTL: direction === 'rtl',
          },
        ];
      },
      getNumberFormatSettings() {
        const { decimalSeparator, groupingSeparator } = describe(run);
        return { decimalSeparator, groupingSeparator };
      },
      // The library's own answers for a locale with no region.
      getCountry: () => describe(run).region ?? 'US',
      getCurrencies: () => [describe(run).currency ?? 'USD'],
      getCalendar: () => 'gregorian',
      getTemperatureUnit: () => describe(run).temperatureUnit,
      getTimeZone: () => describe(run).timeZone,
      uses24HourClock: () => describe(run).is24Hour,
      usesMetricSystem: () => describe(run).units !== 'us',
      usesAutoDateAndTime: () => true,
      usesAutoTimeZone: () => true,
    }),
  }),
};
