import { parseLocale } from '../../../../shared/phone.ts';
import type { System } from '../../system/system.ts';
import { fail, option, subcommands } from './kit.ts';

type Service = (...args: string[]) => ReturnType<ReturnType<typeof subcommands>>;

/** What `cmd location` gives a place when it is told no accuracy, in metres. */
const DEFAULT_ACCURACY = 100;

/** The services of `cmd` that say where the phone is, what language it speaks and what is on its clipboard. */
export function userServices(system: System): Record<string, Service> {
  const { handset } = system;
  const systemLocale = handset.config.locale;
  const providers = subcommands({
    'add-test-provider'() {},
    'set-test-provider-enabled'() {},
    'remove-test-provider': () => system.configure({ location: undefined }),
    'set-test-provider-location'(...args) {
      const [latitude = NaN, longitude = NaN] = option(args, '--location')?.split(',').map(parseFloat) ?? [];
      if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) fail('Give --location LATITUDE,LONGITUDE');
      const accuracy = Number(option(args, '--accuracy')) || DEFAULT_ACCURACY;
      system.configure({ location: { latitude, longitude, accuracy, time: Date.now() } });
    },
  });
  const services = {
    location: subcommands({ providers: (...args) => providers(args), 'is-location-enabled': () => 'true\n' }),
    locale: subcommands({
      'set-app-locales'(name, ...args) {
        if (name !== system.app.packageName) fail(`Unknown package ${name} for userId 0`);
        const [tag = ''] = option(args, '--locales')?.split(',') ?? [];
        system.configure({
          locale: tag ? (parseLocale(tag) ?? fail(`${tag} is not a language tag such as fr-CA`)) : systemLocale,
        });
      },
      'get-app-locales'(name) {
        const { locale } = handset.config;
        return `Locales for ${name} for user 0 are [${locale === systemLocale ? '' : locale}]\n`;
      },
    }),
    // Android's own clipboard service takes no commands, and an emulator shares the host's clipboard.
    clipboard: subcommands({
      get: () => `${handset.config.clipboard}\n`,
      set: (...words) => system.configure({ clipboard: words.join(' ') }),
    }),
  };
  return Object.fromEntries(Object.entries(services).map(([name, service]) => [name, (...args) => service(args)]));
}
