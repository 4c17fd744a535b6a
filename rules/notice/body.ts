// Divides a notice into the front matter, the preamble that discusses the subject, and the regulatory text.

import type { Line } from './lines.ts';

const PREAMBLE = /^SUPPLEMENTARY INFORMATION\b/i;
const CONTENTS = /^(?:table of contents|contents|outline)\b.{0,30}$/i;
const REGULATORY_TEXT = /^(?:Lists? of Subjects\b|PART \d+[A-Za-z]? ?(?:—|--|–))/;
// An entry of a table of contents is shorter than this, and a paragraph is usually longer.
const LONGEST_ENTRY = 300;

const keyOf = ({ text }: Line): string => text.toLowerCase().replaceAll(/[^a-z\d]/g, '');

/** A table of contents ends where its first entry comes again. */
function withoutContents(lines: readonly Line[]): readonly Line[] {
  const title = lines.findIndex(({ text }) => CONTENTS.test(text));
  for (const first of [title < 0 ? -1 : title + 1, lines.findIndex(({ text }) => text.startsWith('I. '))]) {
    const key = lines[first] && keyOf(lines[first]);
    if (!key) continue;
    // A PDF may run an entry together with the next, or a heading with its paragraph.
    const isAgain = (other: string): boolean =>
      other.length > 5 && (other.startsWith(key) || key.startsWith(other));
    const again = lines.findIndex((line, at) => at > first && isAgain(keyOf(line)));
    const entries = lines.slice(first, Math.max(first, again));
    const long = entries.filter(({ text }) => text.length > LONGEST_ENTRY);
    if (long.length * 4 < entries.length) return lines.toSpliced(first, entries.length);
  }
  return lines;
}

export function bodyOf(all: readonly Line[]): { preamble: readonly Line[]; regulatoryText: readonly Line[] } {
  const start = all.findIndex(({ text }) => PREAMBLE.test(text));
  // The first heading may share its line with those words.
  const opening = all
    .slice(start, start + 1)
    .map((line) => ({ ...line, text: line.text.replace(/^[^:]*:?\s*/, '') }));
  const lines = withoutContents(
    [...opening, ...all.slice(start + 1)].filter(({ text, isNote }) => text && !isNote),
  );
  const end = lines.findIndex(({ text, isHeading }) => isHeading !== false && REGULATORY_TEXT.test(text));
  return end < 0
    ? { preamble: lines, regulatoryText: [] }
    : { preamble: lines.slice(0, end), regulatoryText: lines.slice(end) };
}
