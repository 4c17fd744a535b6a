// SHA-256 for bytes that the public writes, and the far quicker xxhash for what we derive from them.

import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { xx } from './xxhash.ts';

// A file larger than this is streamed, so that it neither fills memory nor delays Ctrl-C.
const WHOLE_FILE_BYTES = 4 << 20;

/** A string has the same hash as its UTF-8 bytes. */
export function fastHash(content: string | Uint8Array): string {
  const hash = typeof content === 'string' ? xx.h64(content) : xx.h64Raw(content);
  return hash.toString(16).padStart(16, '0');
}

export const sha256 = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex');

export async function sha256OfFile(path: string, size: number): Promise<string> {
  if (size <= WHOLE_FILE_BYTES) return sha256(readFileSync(path));
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Returns the SHA-256 of the lines, each followed by a line feed. */
export function sha256OfLines(lines: Iterable<string>): string {
  const hash = createHash('sha256');
  for (const line of lines) hash.update(`${line}\n`);
  return hash.digest('hex');
}

/** Hashes a folder's listing to 53 bits, so that the hash fits in a double in a packed stat record. */
export const listingHash = (names: Iterable<string>): number =>
  Number(xx.h64([...names].toSorted().join('/')) >> 11n);

/**
 * Adds a name to a 32-bit checksum of a set of names, in which order does not matter. Start from zero.
 * This is FNV-1a with a last mixing step, since a call into xxhash for each comment would slow an idle build.
 */
export function addToChecksum(checksum: number, name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (checksum + (hash ^ (hash >>> 13))) | 0;
}
