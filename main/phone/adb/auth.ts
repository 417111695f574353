import { publicDecrypt, randomBytes, type KeyObject } from 'node:crypto';

/** The first argument of an AUTH packet. */
export const AUTH = { token: 1, signature: 2, publicKey: 3 };

const TOKEN_BYTES = 20;
/** adb signs the token as though it were a SHA-1 digest, which PKCS #1 puts behind these bytes. */
const SHA1_DIGEST_INFO = Buffer.from('3021300906052b0e03021a05000414', 'hex');

export const newToken = (): Buffer => randomBytes(TOKEN_BYTES);

export function isSignedBy(key: KeyObject, token: Buffer, signature: Buffer): boolean {
  try {
    return publicDecrypt(key, signature).equals(Buffer.concat([SHA1_DIGEST_INFO, token]));
  } catch {
    // Another key's signature does not even decrypt.
    return false;
  }
}
