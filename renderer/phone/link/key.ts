// The phone's key. The browser keeps its private half, and lets no script read it.
import { type Hello, KEY_ALGORITHM, statementOf } from '@shared/phone-link';
import { get, update } from 'idb-keyval';

const KEPT = 'key';

export function makeKey(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(KEY_ALGORITHM, false, ['sign']);
}

/** The same one for every tab of this browser. */
export async function ownKey(): Promise<CryptoKeyPair> {
  const kept = await get<CryptoKeyPair>(KEPT);
  if (kept) return kept;
  const made = await makeKey();
  await update<CryptoKeyPair>(KEPT, (other) => other ?? made);
  return (await get<CryptoKeyPair>(KEPT)) ?? made;
}

export async function proofOf(key: CryptoKeyPair, origin: string, challenge: string): Promise<Omit<Hello, 'pairing'>> {
  const [publicKey, signature] = await Promise.all([
    crypto.subtle.exportKey('raw', key.publicKey),
    crypto.subtle.sign(KEY_ALGORITHM, key.privateKey, new TextEncoder().encode(statementOf(origin, challenge))),
  ]);
  return { publicKey: new Uint8Array(publicKey), signature: new Uint8Array(signature) };
}
