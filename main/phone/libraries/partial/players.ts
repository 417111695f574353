import type { Linked } from '../library.ts';
import { expoPermissionMethods } from '../state/permissions.ts';
import { acknowledging, partial } from './partial.ts';

// Hooks read a player's state as they render. On the phone no player ever loads, and no recorder records.

const MICROPHONE = 'RECORD_AUDIO';
const IDLE = { playing: false, currentTime: 0, duration: 0 };
const UNLOADED = { ...IDLE, isLoaded: false, isBuffering: false, didJustFinish: false, playbackState: 'idle' };

/** A class of shared objects that all start with these members. */
function classWith({ expo }: Linked, members: object) {
  const type = class extends expo.SharedRef {};
  Object.assign(type.prototype, members);
  return type;
}

const expoAudio = partial('expo-audio', {
  expoModules(run, linked) {
    const { copy } = run.js;
    const player = { ...UNLOADED, currentStatus: copy(UNLOADED) };
    const getStatus = () => copy({ canRecord: false, isRecording: false, durationMillis: 0, url: null });
    return {
      ExpoAudio: {
        ...expoPermissionMethods(run, 'Recording', [MICROPHONE]),
        AudioPlayer: classWith(linked, player),
        AudioPlaylist: classWith(linked, player),
        AudioRecorder: classWith(linked, { isRecording: false, getStatus }),
      },
    };
  },
});

const expoVideo = partial('expo-video', {
  expoModules: (_run, linked) => ({
    ExpoVideo: {
      VideoPlayer: classWith(linked, { ...IDLE, status: 'idle' }),
      isPictureInPictureSupported: () => false,
    },
  }),
});

const expoAv = partial('expo-av', {
  expoModules: (run) => ({
    ExponentAV: {
      ...expoPermissionMethods(run, '', [MICROPHONE]),
      ...acknowledging(run, 'ExponentAV', undefined, 'setAudioMode'),
    },
  }),
});

export const PLAYER_LIBRARIES = [expoAudio, expoAv, expoVideo];
