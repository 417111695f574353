/** A Redux action that the app dispatched. */
export interface ActionEvent {
  type: string;
  /** The name of the store that took it. */
  store: string;
  /** The rest of the action, as bounded JSON data. */
  payload?: unknown;
  /** The top-level keys of the state that are different after it. */
  changed: string[];
}
