export interface BuildEvent {
  status: string;
}
