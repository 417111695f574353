/** A Redux action that the app dispatched. */
export interface ActionEvent {
  type: string;
}
