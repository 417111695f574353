/** What a note points at: an element of an app's screen, or an entry of the timeline. */
export type NoteSubject =
  | { kind: 'element'; app: string; label: string; ref?: string; component?: string; source?: string }
  | { kind: 'request' | 'log' | 'call'; id: string };
