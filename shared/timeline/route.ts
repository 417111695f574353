export interface RouteEvent {
  path: string[];
}
