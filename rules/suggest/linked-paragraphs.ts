// Files each paragraph that is linked to a part of a notice under that part's topic.

import type { StoredNotice } from '../notice/lines.ts';
import { Linker } from '../notice/link.ts';
import { type Part, readNotice } from '../notice/parts.ts';
import type { Suggest } from './suggester.ts';

export function linkedParagraphs(
  topics: readonly (readonly [topic: string, document: string, part: string])[],
  stored: readonly StoredNotice[],
): Suggest {
  // A notice that has no topic would only make citations ambiguous.
  const notices = stored.filter(({ id }) => topics.some(([, document]) => document === id)).map(readNotice);
  const topicsOf = new Map<Part, readonly string[]>();
  for (const { id, parts } of notices) {
    const withKey = (key: string): string[] =>
      topics.filter(([, document, part]) => document === id && part === key).map(([topic]) => topic);
    // When the user has deleted a part's topic, its passages go to the topic of the part around it.
    const assign = (part: Part, around: readonly string[]): void => {
      const own = withKey(part.key);
      topicsOf.set(part, own.length > 0 ? own : around);
      for (const inner of part.parts) assign(inner, topicsOf.get(part)!);
    };
    for (const part of parts) assign(part, []);
  }
  if (topicsOf.size === 0) return () => [];
  const linker = new Linker(notices);
  return ({ comment }) => {
    const findings = linker
      .linksIn(comment)
      .flatMap(({ part, start, end }) => topicsOf.get(part)!.map((topic) => ({ topic, start, end })));
    return [...new Map(findings.map((finding) => [`${finding.topic} ${finding.end}`, finding])).values()];
  };
}
