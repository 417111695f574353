import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { homeOf } from '../../base/config.ts';
import { hasCode } from '../../base/errors.ts';
import { ignoring, recordFault } from '../../base/faults.ts';
import { unwritableHome } from '../../base/home.ts';
import { writeWhole } from '../../base/whole-file.ts';

/** adb's own key, and ours for when that cannot be had. */
const keyFiles = (env: NodeJS.ProcessEnv) =>
  [path.join(homedir(), '.android', 'adbkey'), path.join(homeOf(env), 'adbkey')] as const;

function readKey(file: string): KeyObject | undefined {
  try {
    return existsSync(file) ? createPrivateKey(readFileSync(file)) : undefined;
  } catch (error) {
    return recordFault(error);
  }
}

export const privateKeyBytes = (key: KeyObject): Buffer => key.export({ type: 'pkcs8', format: 'der' });

/** Writes the two files that adb would, unless it or another phone has just done so. */
async function createKey(file: string): Promise<void> {
  const { adbGeneratePublicKey } = await import('@yume-chan/adb');
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const publicKey = Buffer.from(adbGeneratePublicKey(privateKeyBytes(privateKey))).toString('base64');
  try {
    writeWhole(file, privateKey.export({ type: 'pkcs8', format: 'pem' }), { isPrivate: true, mustBeNew: true });
    writeWhole(`${file}.pub`, `${publicKey} appglass`, { mustBeNew: true });
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
}

/** This user's keys as they are now, adb's first: a device that trusts this computer then does not ask again. */
export const readAdbKeys = (env: NodeJS.ProcessEnv): KeyObject[] =>
  keyFiles(env).flatMap((file) => readKey(file) ?? []);

/** Gives a user who has no adb key one, as adb and the emulator do when they first run. */
export async function ensureAdbKey(env: NodeJS.ProcessEnv): Promise<void> {
  const [usual, own] = keyFiles(env);
  // A container's user often has no home folder to write to.
  if (!existsSync(usual)) await createKey(usual).catch(ignoring('EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOTDIR'));
  if (!readAdbKeys(env).length)
    await createKey(own).catch((cause: unknown) => Promise.reject(unwritableHome(path.dirname(own), cause)));
}
