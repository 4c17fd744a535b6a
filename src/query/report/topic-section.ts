// One topic of a report: its figures, its quotes by position, and its response.

import { COUNTED_POSITIONS } from '../../../rules/topics/position.ts';
import type { ListedTopic } from '../../../rules/topics/topic.ts';
import { counted, grouped } from '../../figures.ts';
import { oneLine } from '../../safe-text.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import { type Stance, STANCES } from '../coded/stances.ts';
import { byName, type Commenter } from '../topic-counts/commenters.ts';
import type { CountedTopic, TopicTally } from '../topic-counts/count-topics.ts';
import type { QuotedPassage } from '../topic-counts/quoted-passages.ts';
import { anchorOfTopic, type Block, type Heading, type Quote } from './model.ts';
import { agreeing, describeTally, listed, paragraph, POSITION_LABELS } from './wording.ts';

export interface Section {
  readonly topic: ListedTopic;
  readonly counts: CountedTopic;
  readonly commenters: number;
  readonly organizations: number;
  readonly atLeast: boolean;
  readonly withSuggestions: boolean;
  readonly passages: readonly QuotedPassage[];
  readonly commenterOf: (comment: RolledComment) => Commenter;
}

const STANCE_VERBS: Readonly<Record<Stance, readonly [one: string, many: string]>> = {
  support: ['supports', 'support'],
  oppose: ['opposes', 'oppose'],
  change: ['asks for a change', 'ask for a change'],
  mixed: ['takes more than one position', 'take more than one position'],
  none: ['has no position', 'have no position'],
};

export const headingOf = ({ id, title, depth }: ListedTopic): Heading & { anchor: string } => ({
  kind: 'heading',
  level: depth + 2,
  text: title,
  anchor: anchorOfTopic(id),
});

const linesOf = (text = ''): string[] => text.split('\n').map(oneLine).filter(Boolean);

function describeStances({ records, stances }: TopicTally): string {
  if (stances.none === records) return '';
  const taken = STANCES.filter((stance) => stances[stance] > 0);
  if (records === 1) return ` It ${STANCE_VERBS[taken[0]!][0]}.`;
  return ` Of these comments, ${listed(taken.map((stance) => agreeing(stances[stance], null, ...STANCE_VERBS[stance])))}.`;
}

/** A comment with several positions is under none of them in `describeStances`, so these totals can be higher. */
function describeAllPositions({ stances, positions, records }: TopicTally): string {
  if (stances.mixed === 0 || records === 1) return '';
  const sides = (['support', 'oppose', 'change'] as const).filter((side) => positions[side].records > 0);
  return ` Counting every position taken, ${listed(sides.map((side) => agreeing(positions[side].records, null, ...STANCE_VERBS[side])))}.`;
}

function summaryOf({ topic, counts: { confirmed }, commenters, organizations, atLeast }: Section): string {
  const what = topic.topics.length > 0 ? 'this topic or its subtopics' : 'this topic';
  if (confirmed.records === 0) return `This report has no confirmed excerpt under ${what}.`;
  const among =
    organizations === 0
      ? ''
      : organizations < commenters
        ? `, including ${counted(organizations, 'organization')},`
        : '';
  const who = counted(commenters, organizations === commenters ? 'organization' : 'commenter');
  return `${who}${among} raised ${what}, in ${describeTally(confirmed, atLeast)}.${describeStances(confirmed)}${describeAllPositions(confirmed)}`;
}

function quoteOf(passage: QuotedPassage, { commenterOf, atLeast }: Section): Quote {
  const { comment, copies, quote, suggestedBy, citation, url } = passage;
  const { name } = commenterOf(comment);
  const isFormLetter =
    copies.records > 1 && passage.holders.some((holder) => commenterOf(holder) !== commenterOf(comment));
  const submissions =
    copies.submissions > copies.records
      ? `${atLeast ? 'at least ' : ''}${counted(copies.submissions, 'submission')}`
      : '';
  const count = copies.records > 1 ? `in ${grouped(copies.records)} comments` : '';
  return {
    kind: 'quote',
    speaker: isFormLetter ? 'Form letter' : (name ?? 'Unnamed commenter'),
    source: [count, submissions, `${count ? 'quoted from ' : ''}${comment.comment}`]
      .filter(Boolean)
      .join('; '),
    suggestedBy,
    paragraphs: linesOf(quote ?? ''),
    citation,
    url,
  };
}

export function* sectionOf(section: Section): Generator<Block> {
  const { topic, counts, atLeast, withSuggestions, passages, commenterOf } = section;
  const heading = headingOf(topic);
  yield heading;
  for (const line of linesOf(topic.description)) yield paragraph(line, 'aside');
  yield paragraph(summaryOf(section));
  if (withSuggestions && counts.suggested.records > 0)
    yield paragraph(
      `Counted apart, there are unconfirmed suggestions in ${describeTally(counts.suggested, atLeast)}.`,
    );
  const ordered = passages.toSorted(
    (a, b) =>
      Number(a.suggestedBy !== null) - Number(b.suggestedBy !== null) ||
      b.copies.submissions - a.copies.submissions ||
      byName(commenterOf(a.comment), commenterOf(b.comment)),
  );
  const hasPositions = passages.some(({ position }) => position !== 'unset');
  for (const position of COUNTED_POSITIONS) {
    const taking = ordered.filter((passage) => passage.position === position);
    if (taking.length > 0 && hasPositions)
      yield { kind: 'heading', level: heading.level + 1, text: POSITION_LABELS[position] };
    for (const passage of taking) yield quoteOf(passage, section);
  }
  const paragraphs = linesOf(topic.response);
  if (paragraphs.length > 0 || passages.length > 0) yield { kind: 'response', paragraphs };
}
