import { APP_COMMANDS } from './app.ts';
import { CALL_COMMANDS } from './calls.ts';
import { CHECK_COMMANDS } from './checks.ts';
import type { Command } from './command.ts';
import { CONTROL_COMMANDS } from './control.ts';
import { GESTURE_COMMANDS } from './gestures.ts';
import { PICTURE_COMMANDS } from './pictures.ts';
import { SIGHT_COMMANDS } from './sight.ts';
import { TYPING_COMMANDS } from './typing.ts';

const { inputFromVault, ...maestroTyping } = TYPING_COMMANDS;

export const MAESTRO_COMMANDS: ReadonlyMap<string, Command> = new Map(
  Object.entries({
    ...APP_COMMANDS,
    ...GESTURE_COMMANDS,
    ...maestroTyping,
    ...SIGHT_COMMANDS,
    ...PICTURE_COMMANDS,
    ...CONTROL_COMMANDS,
  }),
);

export const COMMANDS: ReadonlyMap<string, Command> = new Map([
  ...MAESTRO_COMMANDS,
  ...Object.entries({ inputFromVault, ...CALL_COMMANDS, ...CHECK_COMMANDS }),
]);

const group = (names: string, instead: string) => names.split(' ').map((name) => [name, instead] as const);

/** Maestro's other commands, each with what to do instead. */
export const UNSUPPORTED: ReadonlyMap<string, string> = new Map([
  ...group(
    'runScript evalScript',
    'Scripts do not run. A step can call execute_in_app or http_request, and keep the result with saveAs.',
  ),
  ...group(
    'assertWithAI assertNoDefectsWithAI extractTextWithAI',
    'Use assertVisible, assertScreenshot or copyTextFrom.',
  ),
  ...group('startRecording stopRecording', 'Remove it: the command line writes a trace of each failure.'),
  ...group('setAirplaneMode toggleAirplaneMode', 'Use the step "network_condition: {mode: offline}".'),
  ...group(
    'inputRandomCityName inputRandomCountryName inputRandomColorName',
    'Use inputRandomText, or inputText with a variable.',
  ),
  ...group('addMedia clearKeychain travel', 'Prepare the device before the flow.'),
]);
