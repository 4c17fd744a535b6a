// Stands for a name's key where the name itself must not be stored.

import { createHash } from 'node:crypto';

export const digestOfKey = (key: string): string => createHash('sha256').update(key).digest('hex');

/** Returns the start of a digest as a small number, which rules out nearly every other key. */
export const digestStart = (digest: string): number => Number.parseInt(digest.slice(0, 7), 16);
