import type { Run } from '../run/run.ts';
import { constants, type NativeModule } from './host.ts';

const RIGHT_TO_LEFT = /^(ar|ckb|dv|fa|he|iw|ps|sd|ug|ur|yi)\b/;

/** `I18nManager`. What the app sets is stored, and takes effect when it next loads. */
export function i18nManager({ js, ui, storage }: Run): NativeModule {
  const { locale } = ui.handset.config;
  const store = storage.store('i18n');
  const isOn = (name: string, byDefault: boolean) => (store.get(name) ?? String(byDefault)) === 'true';
  const setting = (name: string) => (value: boolean) => store.set(name, String(value)).save();
  const isRTL = isOn('forceRTL', false) || (isOn('allowRTL', true) && RIGHT_TO_LEFT.test(locale));
  const doLeftAndRightSwapInRTL = isOn('swapLeftAndRightInRTL', true);
  ui.direction = { isRtl: isRTL, swapsSides: isRTL && doLeftAndRightSwapInRTL };
  return {
    ...constants(js, { isRTL, doLeftAndRightSwapInRTL, localeIdentifier: locale.replaceAll('-', '_') }),
    allowRTL: setting('allowRTL'),
    forceRTL: setting('forceRTL'),
    swapLeftAndRightInRTL: setting('swapLeftAndRightInRTL'),
  };
}
