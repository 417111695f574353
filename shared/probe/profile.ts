export type ProfileApi = Record<never, never>;
