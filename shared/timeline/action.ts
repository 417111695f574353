/** A Redux action that the app dispatched. */
export interface ActionEvent {
  type: string;
  /** The name of the store that took it. */
  store: string;
  /** The rest of the action, as bounded JSON data. */
  payload?: unknown;
  /** The top-level keys of the state that are different after it. */
  changed: string[];
  /**
   * Set when actions came too fast to be kept one by one. The entry then stands for this many of its type, without
   * their payloads, and `changed` covers all that were counted with them.
   */
  count?: number;
}
