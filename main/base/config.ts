import path from 'node:path';
import envPaths from 'env-paths';
import type { Platform } from '../../shared/apps.ts';
import { ToolError } from './errors.ts';
import { isSecretVariable, secretsIn, withoutSecrets, type NamedSecrets } from './named-secrets.ts';

export interface Config {
  home: string;
  port: number;
  metroPorts: number[];
  devices: Platform[];
  adbServerPort: number;
  logBuffer: number;
  netBuffer: number;
  redact: boolean;
  /** Where usage statistics go; by default nowhere. */
  otlpEndpoint?: URL;
  /** The environment that programs are looked up in and started with. It holds no named secret. */
  env: NodeJS.ProcessEnv;
  secrets: NamedSecrets;
}

const DEFAULT_PORT = 7457;
export const MAX_SCANNED_PORTS = 200;
const MAX_PORT = 65_535;
const MAX_BUFFER = 1_000_000;
const PLATFORMS: readonly Platform[] = ['android', 'ios', 'web'];

function invalid(name: string, value: string, expected: string): ToolError {
  return new ToolError('bad_setting', `${name} is ${JSON.stringify(value)}, which is not ${expected}.`, {
    hint: `Correct ${name}, or leave it out to get the default.`,
  });
}

export function parseInteger(name: string, text: string, min = 0, max = MAX_PORT): number {
  const value = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (!(value >= min && value <= max)) throw invalid(name, text, `a whole number from ${min} to ${max}`);
  return value;
}

const listOf = (text: string) =>
  text.toLowerCase() === 'none'
    ? []
    : text
        .split(',')
        .map((item) => item.trim())
        .filter(Boolean);

function parsePorts(name: string, text: string): number[] {
  const ports = listOf(text).flatMap((item) => {
    const [first = 0, last = first, ...rest] = item.split('-').map((port) => parseInteger(name, port, 1));
    if (last < first || rest.length) throw invalid(name, item, 'a range from a lower port to a higher one');
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
  if (ports.length > MAX_SCANNED_PORTS) throw invalid(name, text, `a list of at most ${MAX_SCANNED_PORTS} ports`);
  return ports;
}

function parsePlatforms(name: string, text: string): Platform[] {
  return listOf(text).map((item) => {
    const platform = PLATFORMS.find((known) => known === item.toLowerCase());
    if (!platform) throw invalid(name, item, `${PLATFORMS.join(', ')} or none`);
    return platform;
  });
}

function parseUrl(name: string, text: string): URL | undefined {
  if (text && !(/^https?:/.test(text) && URL.canParse(text))) throw invalid(name, text, 'an http or https URL');
  return text ? new URL(text) : undefined;
}

export const homeOf = (env: NodeJS.ProcessEnv): string =>
  path.resolve(env.APPGLASS_HOME || envPaths('appglass', { suffix: '' }).data);

export function readConfig(env: NodeJS.ProcessEnv): Config {
  const read = <T>(name: string, fallback: string, parse: (name: string, text: string) => T) =>
    parse(name, env[name]?.trim() || fallback);
  const entries = (name: string, text: string) => parseInteger(name, text, 1, MAX_BUFFER);
  return {
    home: homeOf(env),
    port: read('APPGLASS_PORT', String(DEFAULT_PORT), parseInteger),
    metroPorts: read('APPGLASS_METRO_PORTS', '8081-8090,19000-19002', parsePorts),
    devices: read('APPGLASS_DEVICES', PLATFORMS.join(), parsePlatforms),
    adbServerPort: read('ANDROID_ADB_SERVER_PORT', '5037', parseInteger),
    logBuffer: read('APPGLASS_LOG_BUFFER', '5000', entries),
    netBuffer: read('APPGLASS_NET_BUFFER', '2000', entries),
    redact: env.APPGLASS_REDACT !== 'off',
    otlpEndpoint: read('APPGLASS_OTLP_ENDPOINT', '', parseUrl),
    env: withoutSecrets(env),
    secrets: secretsIn(env),
  };
}

/**
 * This process's settings. Its named secrets leave `process.env`, so that no program inherits them, not even one that a
 * library starts. Only a process that is to host the engine is handed them.
 */
export function takeConfig(): Config {
  const config = readConfig(process.env);
  for (const name of Object.keys(process.env).filter(isSecretVariable)) delete process.env[name];
  return config;
}
