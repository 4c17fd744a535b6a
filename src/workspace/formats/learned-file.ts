// `data/learned.json`: what `topics --learn` learned, which is an input of the `suggest` rule.

import { existsSync, readFileSync } from 'node:fs';
import { writeAtomically } from '../../../cache/atomic-write.ts';
import {
  formatLearned,
  LEARNED_VERSION,
  parseLearned,
  RELEARN,
  type StoredLearning,
} from '../../../rules/learn/stored.ts';
import { newerFormatError } from '../../errors.ts';
import type { Layout } from '../paths/layout.ts';
import { badSourceFile, isBadSourceFile } from './json-file.ts';

// A program that stays open unpacks the file once.
const kept = new WeakMap<Layout, { readonly bytes: Buffer; readonly learned: StoredLearning }>();

/** Returns undefined if nothing has been learned. Returns the same object for as long as the file is the same. */
export function readLearned(layout: Layout): StoredLearning | undefined {
  if (!existsSync(layout.learned)) return undefined;
  const bytes = readFileSync(layout.learned);
  if (kept.get(layout)?.bytes.equals(bytes)) return kept.get(layout)!.learned;
  const parsed = parseLearned(bytes);
  if (parsed.kind === 'newer') throw newerFormatError(layout.learned, parsed.version, LEARNED_VERSION);
  if (parsed.kind === 'damaged') throw badSourceFile(layout.learned, 'is damaged.', RELEARN);
  kept.set(layout, { bytes, learned: parsed.learned });
  return parsed.learned;
}

/** Throws if the file has a newer format. */
export function isLearnedDamaged(layout: Layout): boolean {
  try {
    readLearned(layout);
    return false;
  } catch (error) {
    if (!isBadSourceFile(error)) throw error;
    return true;
  }
}

/** Throws if the file has a newer format. A damaged file may be replaced. */
export const checkLearnedVersion = (layout: Layout): void => void isLearnedDamaged(layout);

/** Returns false if the file already had these bytes. Call this with the writer lock held. */
export function writeLearned(layout: Layout, learned: StoredLearning): boolean {
  const text = formatLearned(learned);
  if (existsSync(layout.learned) && readFileSync(layout.learned, 'utf8') === text) return false;
  writeAtomically(layout.learned, text, { flush: true });
  return true;
}
