// The cell `row_checksum` in a share's sheet and in a sheet of excerpts. It says what the row stood for when it was
// exported, so that `code --from` can tell a person's edits from what has changed in the workspace since.
//
// Its fields are joined by colons: its kind, a fingerprint of the id, the edition, and then those of its kind.
// The edition is the length of the log of work, so a fresh export is never taken for a sheet that came in before.

import { fingerprintOf, hasFingerprint } from '../table/row-checksum.ts';

/** The cells of an excerpt that a person may change. */
export const CODED_CELLS = ['topic', 'position', 'quote', 'note'] as const;

export type CodedCell = (typeof CODED_CELLS)[number];

/** One part of a text to read. */
export interface PartStamp {
  readonly kind: 'part';
  readonly id: string;
  /** The version of the text, as in `ToRead`. */
  readonly version: string;
  /** Counted from 1. */
  readonly part: number;
  readonly parts: number;
  /** Where the part starts and ends in the comment's text. */
  readonly start: number;
  readonly end: number;
}

export interface ExcerptStamp {
  readonly kind: 'excerpt';
  readonly id: string;
  /** The fingerprint of each cell. */
  readonly cells: Readonly<Record<CodedCell, string>>;
  readonly key: string;
}

export type RowStamp = PartStamp | ExcerptStamp;

const PART = /^part1:([\da-f]+):\d+:([\w.-]+):(\d+):(\d+):(\d+):(\d+)$/;
const EXCERPT = /^excerpt1:([\da-f]+):\d+:([\da-f]*):([\da-f]*):([\da-f]*):([\da-f]*):(.+)$/;

export const partStamp = (
  edition: number,
  { id, version, part, parts, start, end }: Omit<PartStamp, 'kind'>,
): string => ['part1', fingerprintOf(id), edition, version, part, parts, start, end].join(':');

export const excerptStamp = (
  edition: number,
  excerpt: Record<CodedCell, string | null> & { id: string; key: string },
): string =>
  [
    'excerpt1',
    fingerprintOf(excerpt.id),
    edition,
    ...CODED_CELLS.map((cell) => fingerprintOf(excerpt[cell])),
    excerpt.key,
  ].join(':');

/** Returns undefined if the cell is neither kind of stamp. The result's `id` is a fingerprint. */
export function parseStamp(cell = ''): RowStamp | undefined {
  const [, id, version = '', ...numbers] = PART.exec(cell) ?? [];
  const [part = 0, parts = 0, start = 0, end = 0] = numbers.map(Number);
  if (id) return { kind: 'part', id, version, part, parts, start, end };
  const [, ofId, topic = '', position = '', quote = '', note = '', key = ''] = EXCERPT.exec(cell) ?? [];
  return ofId ? { kind: 'excerpt', id: ofId, cells: { topic, position, quote, note }, key } : undefined;
}

export const isAsExported = (value: string | null, fingerprint: string): boolean =>
  value ? hasFingerprint(value, fingerprint) : fingerprint === '';
