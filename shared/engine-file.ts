/** The content of `$APPGLASS_HOME/engine.json`. */
export interface EngineFile {
  url: string;
  token: string;
  dashboardUrl: string;
  pid: number;
  version: string;
  /** Differs between any two builds, also of one version. */
  build: string;
}
