// Keeps the notice's own words, pasted back into a letter, out of every suggester's findings.

import type { Range } from '../document/plain-text.ts';
import { type NoticeWords, ownPartOf } from '../notice/words.ts';
import type { Finding } from './suggester.ts';

/** Drops each finding that is only pasted words, and cuts off the pasted sentences that open one. */
export function inOwnWords<Found extends Finding>(
  findings: readonly Found[],
  text: string,
  notice: NoticeWords,
): readonly Found[] {
  // The whole comment is read, because a finding may be a few words from the middle of a pasted sentence.
  const pasted = findings.length > 0 ? notice.pastedIn(text) : [];
  if (pasted.length === 0) return findings;
  return findings.flatMap((finding) => {
    const { start, end } = finding;
    const within = pasted
      .filter(([from, to]) => from < end && to > start)
      .map(([from, to]): Range => [Math.max(from, start) - start, Math.min(to, end) - start]);
    const own = ownPartOf(text.slice(start, end), within);
    return own ? { ...finding, start: start + own[0] } : [];
  });
}
