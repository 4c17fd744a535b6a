// Holds each paragraph against every topic's query. A paragraph stands where search has a whole comment: AND needs
// both terms in it, and NOT looks no further.

import { parse } from '../language/parse.ts';
import { type Clause, isTerm, keyOf, type Term, termsIn } from '../language/query.ts';
import type { TopicQuery } from './query.ts';
import type { Finding, Suggest } from './suggester.ts';
import { type TermsInParagraph, TermScanner } from './term-scanner.ts';

function isTrue(clause: Clause, has: (term: Term) => boolean): boolean {
  if (isTerm(clause)) return has(clause);
  if (clause.kind === 'not') return !isTrue(clause.clause, has);
  const isInnerTrue = (inner: Clause): boolean => isTrue(inner, has);
  return clause.kind === 'and' ? clause.clauses.every(isInnerTrue) : clause.clauses.some(isInnerTrue);
}

export function matchingParagraphs(queries: readonly TopicQuery[]): Suggest {
  const topics = queries.map(([id, query]) => {
    const { clauses, terms } = parse(query);
    return { id, sought: terms, root: { kind: 'and', clauses } as const };
  });
  // Topics may share a term, which is then looked for once.
  const byKey = new Map<string, Term>();
  const shared = new Map<Term, Term>();
  for (const term of topics.flatMap(({ root }) => [...termsIn(root), ...termsIn(root, true)])) {
    if (!byKey.has(keyOf(term))) byKey.set(keyOf(term), term);
    shared.set(term, byKey.get(keyOf(term))!);
  }
  const seekers = new Map(Array.from(byKey.values(), (term) => [term, new Set<(typeof topics)[number]>()]));
  for (const topic of topics) for (const term of topic.sought) seekers.get(shared.get(term)!)!.add(topic);
  const scanner = new TermScanner([...byKey.values()]);

  /** Returns each topic that the paragraph matches, with the last paragraph that its terms run into. */
  function topicsOf(found: TermsInParagraph): Map<string, number> {
    const matched = new Map<string, number>();
    const has = (term: Term): boolean => found.has(shared.get(term)!);
    for (const [term, last] of found) {
      for (const { id, root } of seekers.get(term)!) {
        if (matched.has(id) || isTrue(root, has)) matched.set(id, Math.max(last, matched.get(id) ?? 0));
      }
    }
    return matched;
  }

  return (text) => {
    const { paragraphs } = text.comment;
    const findings: Finding[] = [];
    const latest = new Map<string, { topic: string; start: number; end: number }>();
    for (const [number, found] of scanner.scan(text).entries()) {
      for (const [topic, last] of found ? topicsOf(found) : []) {
        const finding = { topic, start: paragraphs[number]!.start, end: paragraphs[last]!.end };
        const earlier = latest.get(topic);
        if (earlier && earlier.end > finding.start) {
          earlier.end = Math.max(earlier.end, finding.end);
        } else {
          latest.set(topic, finding);
          findings.push(finding);
        }
      }
    }
    return findings;
  };
}
