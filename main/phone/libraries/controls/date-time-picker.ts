import type { NativeModule } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import { closeDialog, DIALOG_BUTTONS, DIALOG_ROOT, showDialog } from '../../ui/dialog.ts';
import { nativeNodes, type Props, type ShadowNode } from '../../ui/view.ts';
import type { Library } from '../library.ts';

interface Options {
  value?: number;
  minimumDate?: number;
  maximumDate?: number;
  is24Hour?: boolean;
  minuteInterval?: number;
  firstDayOfWeek?: number;
  timeZoneName?: string;
  timeZoneOffsetInMinutes?: number;
  dialogButtons?: Partial<Record<'positive' | 'negative' | 'neutral', { label?: string }>>;
}

/** What a dialog shows. Its dates are what a clock in the picker's time zone reads, held in a Date's UTC fields. */
interface Choice {
  picked: Date;
  month: Date;
  allows(day: Date): boolean;
  change(change: Partial<Pick<Choice, 'picked' | 'month'>>): void;
}

interface Kind {
  action: string;
  title(choice: Choice, options: Options): string;
  body(choice: Choice, options: Options): ShadowNode[];
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const [INK, ACCENT, FAINT] = [0xff222222, 0xff00796b, 0xffbbbbbb];

const count = (length: number) => Array.from({ length }, (_, index) => index);
const worded = (date: Date, parts: Intl.DateTimeFormatOptions, locale = 'en-US') =>
  date.toLocaleString(locale, { ...parts, timeZone: 'UTC' });
const changed = (date: Date, change: (copy: Date) => void) => {
  const copy = new Date(date);
  change(copy);
  return copy;
};

function offsetMinutes(time: number, { timeZoneName, timeZoneOffsetInMinutes }: Options): number {
  if (typeof timeZoneOffsetInMinutes === 'number' && !timeZoneName) return timeZoneOffsetInMinutes;
  const text = new Date(time).toLocaleString('en-US', { timeZone: timeZoneName, timeZoneName: 'longOffset' });
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(text) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
}

function cell(shown: string, label: string, style: Props, onClick?: () => void, selected = false): ShadowNode {
  const { node, text } = nativeNodes(DIALOG_ROOT);
  return node(
    'NativeButton',
    {
      height: 40,
      borderRadius: 20,
      alignItems: 'center',
      justifyContent: 'center',
      backgroundColor: selected ? ACCENT : 0,
      accessibilityLabel: label,
      accessibilityState: { selected, disabled: !onClick },
      onClick,
      ...style,
    },
    text(shown, { color: selected ? 0xffffffff : onClick ? INK : FAINT }),
  );
}

const row = (...cells: ShadowNode[]) =>
  nativeNodes(DIALOG_ROOT).box({ flexDirection: 'row', flexWrap: 'wrap', alignItems: 'center' }, ...cells);

const calendar: Kind = {
  action: 'dateSetAction',
  title: ({ picked }) => worded(picked, { weekday: 'short', month: 'short', day: 'numeric', year: 'numeric' }),
  body(choice, { firstDayOfWeek = 0 }) {
    const { box, text } = nativeNodes(DIALOG_ROOT);
    const { picked, month } = choice;
    const seventh = { width: '14.2%' };
    const turn = (shown: string, label: string, months: number) =>
      cell(shown, label, { width: 40 }, () =>
        choice.change({ month: changed(month, (date) => date.setUTCMonth(date.getUTCMonth() + months)) }),
      );
    const days = count(31)
      .map((index) => changed(month, (date) => date.setUTCDate(index + 1)))
      .filter((day) => day.getUTCMonth() === month.getUTCMonth())
      .map((day) =>
        cell(
          String(day.getUTCDate()),
          worded(day, { day: '2-digit', month: 'long', year: 'numeric' }, 'en-GB'),
          seventh,
          choice.allows(day) ? () => choice.change({ picked: day }) : undefined,
          day.getTime() === picked.getTime(),
        ),
      );
    return [
      row(
        turn('«', 'Previous year', -12),
        turn('‹', 'Previous month', -1),
        text(worded(month, { month: 'long', year: 'numeric' }), { flex: 1, textAlign: 'center', color: INK }),
        turn('›', 'Next month', 1),
        turn('»', 'Next year', 12),
      ),
      row(
        ...count(7).map((day) => text('SMTWTFS'[(day + firstDayOfWeek) % 7], { ...seventh, textAlign: 'center' })),
        ...count((month.getUTCDay() - firstDayOfWeek + 7) % 7).map(() => box(seventh)),
        ...days,
      ),
    ];
  },
};

const clock: Kind = {
  action: 'timeSetAction',
  title: ({ picked }, { is24Hour }) =>
    worded(picked, { hour: 'numeric', minute: '2-digit', hourCycle: is24Hour ? 'h23' : 'h12' }),
  body(choice, { is24Hour, minuteInterval = 1 }) {
    const { picked } = choice;
    const option = (shown: string, label: string, change: (date: Date) => void) => {
      const time = changed(picked, change);
      const isPicked = time.getTime() === picked.getTime();
      return cell(shown, label, { width: '16.6%' }, () => choice.change({ picked: time }), isPicked);
    };
    const hours = count(24).map((hour) => {
      const shown = is24Hour ? String(hour) : `${hour % 12 || 12} ${hour < 12 ? 'AM' : 'PM'}`;
      return option(shown, is24Hour ? `${hour} hours` : shown, (date) => date.setUTCHours(hour));
    });
    const minutes = count(60)
      .filter((minute) => minute % Math.max(5, minuteInterval) === 0)
      .map((minute) =>
        option(`:${String(minute).padStart(2, '0')}`, `${minute} minutes`, (date) => date.setUTCMinutes(minute)),
      );
    return [row(...hours), row(...minutes)];
  },
};

function pickerModule({ js, ui }: Run, kind: Kind): NativeModule {
  let isOpen = false;
  const open = (options: Options) =>
    new Promise<object>((resolve) => {
      const { value = Date.now(), minimumDate, maximumDate, dialogButtons: buttons } = options;
      const onClock = (time: number) => time + offsetMinutes(time, options) * MINUTE_MS;
      const dayOf = (time: number) => Math.floor(time / DAY_MS);
      const start = onClock(Math.min(maximumDate ?? Infinity, Math.max(minimumDate ?? -Infinity, value)));
      const picked = changed(new Date(start), (date) => date.setUTCSeconds(0, 0));
      const choice: Choice = {
        picked,
        month: changed(picked, (date) => date.setUTCDate(1)),
        allows: (day) =>
          dayOf(day.getTime()) >= (typeof minimumDate === 'number' ? dayOf(onClock(minimumDate)) : -Infinity) &&
          dayOf(day.getTime()) <= (typeof maximumDate === 'number' ? dayOf(onClock(maximumDate)) : Infinity),
        change(change) {
          Object.assign(choice, change);
          redraw(kind.title(choice, options), kind.body(choice, options));
        },
      };
      const dialog = {
        title: kind.title(choice, options),
        body: kind.body(choice, options),
        buttonPositive: buttons?.positive?.label ?? 'OK',
        buttonNegative: buttons?.negative?.label ?? 'Cancel',
        buttonNeutral: buttons?.neutral?.label,
        cancelable: true,
      };
      const redraw = showDialog(ui, dialog, (key) => {
        isOpen = false;
        if (key !== DIALOG_BUTTONS.buttonPositive)
          return resolve({ action: key === DIALOG_BUTTONS.buttonNeutral ? 'neutralButtonAction' : 'dismissedAction' });
        const onTheClock = choice.picked.getTime();
        const utcOffset = offsetMinutes(onTheClock - offsetMinutes(onTheClock, options) * MINUTE_MS, options);
        resolve({ action: kind.action, timestamp: onTheClock - utcOffset * MINUTE_MS, utcOffset });
      });
      isOpen = true;
    });
  return {
    open: (options: Options) => js.promise(async () => js.copy(await open(options))),
    dismiss: () =>
      js.promise(() => {
        const wasOpen = isOpen;
        if (wasOpen) closeDialog(ui);
        return wasOpen;
      }),
  };
}

/** Every `display` and `design` is the same calendar, or the same table of hours and minutes. */
export const dateTimePicker: Library = {
  package: '@react-native-community/datetimepicker',
  versions: '>=8',
  modules(run) {
    const [date, time] = [pickerModule(run, calendar), pickerModule(run, clock)];
    return { RNCDatePicker: date, RNCMaterialDatePicker: date, RNCTimePicker: time, RNCMaterialTimePicker: time };
  },
};
