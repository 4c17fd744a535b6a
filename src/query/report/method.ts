// The opening part of a report: what it covers, and everything that a reader must know before trusting its figures.

import { easternDay } from '../../../rules/dates.ts';
import { counted, grouped } from '../../figures.ts';
import type { Gap } from '../../workspace/formats/gap.ts';
import type { Measurement } from '../learning/measure.ts';
import type { TopicCounts } from '../topic-counts/count-topics.ts';
import type { Block, Paragraph } from './model.ts';
import { suggestionsOf } from './suggestions.ts';
import { agreeing, describeTally, listed, paragraph } from './wording.ts';

export interface ReportedDocket {
  readonly id: string;
  readonly title: string | null;
  /** Includes the withdrawn comments. */
  readonly comments: number;
  readonly withdrawn: number;
  readonly posted: number | null;
  readonly proven: boolean;
  readonly lastPullAt: string | null;
  /** Steps that a build would run. */
  readonly stale: number;
  readonly gaps: readonly Gap[];
}

/** What the other layers know of the comments in a report. */
export interface Method {
  readonly dockets: readonly ReportedDocket[];
  /** The targets and filters that narrow the report, as they would be typed. */
  readonly limits: readonly string[];
  readonly readings: Readonly<Record<'read' | 'covered' | 'withGap' | 'unread', number>>;
  readonly conflicts: number;
  /** Set if the report includes suggestions. It is empty if their accuracy has not been measured. */
  readonly accuracy?: readonly Measurement[];
}

const MOST_GAPS_LISTED = 100;

function describeDocket({ id, comments, withdrawn, posted, proven, lastPullAt }: ReportedDocket): Paragraph {
  const held = `${agreeing(comments, 'comment', 'is', 'are')} held${posted === null ? '' : ` of the ${grouped(posted)} posted`}`;
  const sentences = [
    `Docket ${id}: ${held}${lastPullAt ? `, as of ${easternDay(lastPullAt)}` : ''}.`,
    proven
      ? 'The collection is proven complete against the list on regulations.gov.'
      : 'The collection is not proven complete.',
    withdrawn > 0 &&
      `Of those held, ${agreeing(withdrawn, null, 'was withdrawn, and is', 'were withdrawn, and are')} neither counted nor quoted.`,
  ];
  return paragraph(sentences.filter(Boolean).join(' '), proven ? undefined : 'caution');
}

function describeReading({ read, covered, withGap, unread }: Method['readings']): Paragraph {
  const sentences = [
    `${grouped(read + covered)} of ${counted(read + covered + withGap + unread, 'comment')} ${read + covered === 1 ? 'is' : 'are'} recorded as read in full${covered > 0 ? `, ${grouped(covered)} of them by reading another copy of the same text` : ''}.`,
    withGap > 0 && `${agreeing(withGap, null, 'was', 'were')} read except for a gap.`,
    unread > 0 && `${agreeing(unread, null, 'is', 'are')} not recorded as read.`,
  ];
  return paragraph(sentences.filter(Boolean).join(' '), withGap + unread > 0 ? 'caution' : undefined);
}

function cautionsOf({ dockets, conflicts }: Method, { lost, withdrawn, gone }: TopicCounts): Paragraph[] {
  const stale = dockets.filter((docket) => docket.stale > 0).map(({ id }) => id);
  const underGone = gone.reduce((sum, { excerpts }) => sum + excerpts, 0);
  return [
    stale.length > 0 &&
      `The last build of ${listed(stale)} is out of date or unfinished, and this report may lack what has changed since.`,
    conflicts > 0 &&
      `Coders disagree on the position of ${counted(conflicts, 'passage')}. Such a passage is counted and quoted under each position that it was given.`,
    lost > 0 &&
      `${agreeing(lost, 'excerpt', 'is', 'are')} lost, because the words are no longer in the comment. Lost excerpts are neither counted nor quoted.`,
    withdrawn > 0 &&
      `${agreeing(withdrawn, 'excerpt', 'is', 'are')} left out because the comment was withdrawn.`,
    underGone > 0 &&
      `${agreeing(underGone, 'excerpt', 'is', 'are')} left out because the outline no longer has the topic: ${listed(gone.map(({ id }) => id))}.`,
  ].flatMap((text) => (text ? paragraph(text, 'caution') : []));
}

function* gapsOf({ dockets }: Method): Generator<Block> {
  const gaps = dockets.flatMap((docket) => docket.gaps);
  if (gaps.length === 0)
    return yield paragraph(
      'There are no gaps: every file of the comments held was fetched, and its text was extracted.',
    );
  const cut =
    gaps.length > MOST_GAPS_LISTED
      ? ` The first ${MOST_GAPS_LISTED} follow, and pipeline status --gaps lists all.`
      : '';
  yield paragraph(
    `There ${gaps.length === 1 ? 'is' : 'are'} ${counted(gaps.length, 'gap')}, where a comment or a file was not fetched or its text was not fully extracted. What a gap holds is in no count.${cut}`,
    'caution',
  );
  yield {
    kind: 'table',
    label: 'Gaps',
    columns: [
      { title: 'Comment', share: 3 },
      { title: 'File', share: 3 },
      { title: 'Gap', share: 6 },
    ],
    rows: gaps
      .slice(0, MOST_GAPS_LISTED)
      .map(({ id, file, status, reason }) => [id, file ?? '', `${status.replaceAll('_', ' ')}: ${reason}`]),
  };
}

export function* methodOf(method: Method, counts: TopicCounts): Generator<Block> {
  const { comments, noTopic, atLeast } = counts;
  const { limits, dockets, readings } = method;
  if (limits.length > 0) yield paragraph(`This report is limited to: ${limits.join('; ')}.`, 'caution');
  yield paragraph(
    `This report draws on ${describeTally(comments, atLeast)}. ` +
      (noTopic.records === 0
        ? 'Every one is under some topic.'
        : `Of these, ${describeTally(noTopic, atLeast)} ${noTopic.records === 1 ? 'is' : 'are'} under no topic.`),
  );
  yield* dockets.map(describeDocket);
  yield describeReading(readings);
  yield* cautionsOf(method, counts);
  yield* suggestionsOf(method.accuracy, counts);
  yield* gapsOf(method);
  yield paragraph('The figures are counted as follows.');
  yield* [
    'A comment is one record as the agency posted it. Distinct comments count each form letter once.',
    `Submissions add the copies that the agency counted but did not post.${atLeast ? ' The agency gives no count for some records, so submissions are a lower bound.' : ''}`,
    'Comments under one name, in any spelling, are one commenter. Each comment with no name counts as another.',
    'A topic includes its subtopics, and counts a comment once. Comments that take more than one position on a topic are counted apart, and quoted under each position.',
  ].map((text) => paragraph(text, 'item'));
}
