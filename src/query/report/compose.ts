// Puts a report together: the method, the summary, each topic, and the appendices.

import type { RolledComment } from '../../stores/groups/roll.ts';
import { lineagesOf } from '../coded/selection.ts';
import { STANCE_LABELS, STANCES } from '../coded/stances.ts';
import type { CodedScope } from '../topic-counts/coded-scope.ts';
import type { Commenter } from '../topic-counts/commenters.ts';
import { countTopics, type TopicCounts } from '../topic-counts/count-topics.ts';
import { positionsTaken } from '../topic-counts/positions-taken.ts';
import type { QuotedPassage } from '../topic-counts/quoted-passages.ts';
import { campaignsOf, indexOf, organizationsOf } from './appendices.ts';
import type { Campaign } from './campaigns.ts';
import { type Method, methodOf } from './method.ts';
import { anchorOfTopic, type Block, type Report, type Table } from './model.ts';
import { headingOf, sectionOf } from './topic-section.ts';
import { paragraph, part } from './wording.ts';

export interface ReportSources {
  readonly scope: CodedScope;
  readonly method: Method;
  readonly commenters: ReadonlyMap<RolledComment, Commenter>;
  readonly campaigns: readonly Campaign[];
  /** Returns the passages under exactly this topic. It is called for one topic at a time. */
  readonly passagesUnder: (topic: string) => Promise<QuotedPassage[]>;
  /** The day on which the report is made. */
  readonly day: string;
  /** Adds a part on organizations, which a draft for a lawyer leaves to its index. */
  readonly withOrganizations: boolean;
}

const PARTS = {
  method: part('Method', 'method'),
  summary: part('Summary of topics', 'summary'),
  topics: part('Comments by topic', 'topics'),
  organizations: part('Organizations', 'organizations'),
  campaigns: part('Form letters', 'form-letters'),
  index: part('Index of commenters', 'index'),
};

type Raisers = ReadonlyMap<string, { commenters: number; organizations: number }>;

function countRaisers(scope: CodedScope, commenters: readonly Commenter[]): Raisers {
  const lineages = lineagesOf(scope.outline);
  const raisers = new Map(scope.outline.list.map(({ id }) => [id, { commenters: 0, organizations: 0 }]));
  for (const { kind, comments } of commenters) {
    for (const [id, { confirmed }] of positionsTaken(scope, comments, (topic) => lineages.get(topic)!)) {
      if (confirmed.length === 0) continue;
      raisers.get(id)!.commenters += 1;
      raisers.get(id)!.organizations += Number(kind !== null);
    }
  }
  return raisers;
}

function* summaryOf({ topics }: TopicCounts, raisers: Raisers, withSuggestions: boolean): Generator<Block> {
  const figures = (titles: readonly string[]): Table['columns'] => [
    { title: 'Topic', share: 2.4 },
    ...titles.map((title) => ({ title, share: 1, isFigure: true as const })),
  ];
  const links = topics.map(({ id, title, depth }) => ({
    text: title,
    anchor: anchorOfTopic(id),
    indent: depth,
  }));
  yield {
    kind: 'chart',
    topics: topics.map((topic) => (withSuggestions ? topic : { ...topic, suggested: undefined })),
  };
  yield {
    kind: 'table',
    label: 'Counts by topic',
    columns: figures([
      'Commenters',
      'Comments',
      'Distinct comments',
      'Submissions',
      ...(withSuggestions ? ['Comments suggested'] : []),
    ]),
    rows: topics.map(({ id, confirmed: { records, distinct, submissions }, suggested }, at) => [
      links[at]!,
      raisers.get(id)!.commenters,
      records,
      distinct,
      submissions,
      ...(withSuggestions ? [suggested.records] : []),
    ]),
  };
  yield paragraph(
    'The next table divides each topic’s comments by position. A comment is in one column only.',
  );
  yield {
    kind: 'table',
    label: 'Positions by topic',
    columns: figures(STANCES.map((stance) => STANCE_LABELS[stance])),
    rows: topics.map(({ confirmed }, at) => [
      links[at]!,
      ...STANCES.map((stance) => confirmed.stances[stance]),
    ]),
  };
}

async function* blocksOf(sources: ReportSources): AsyncGenerator<Block> {
  const { scope, method, campaigns, passagesUnder, withOrganizations } = sources;
  const counts = countTopics(scope);
  const commenters = [...new Set(sources.commenters.values())];
  const raisers = countRaisers(scope, commenters);
  const withSuggestions = method.accuracy !== undefined;
  yield* [PARTS.method, ...methodOf(method, counts)];
  yield* [PARTS.summary, ...summaryOf(counts, raisers, withSuggestions)];
  yield PARTS.topics;
  for (const [at, topic] of scope.topics.entries()) {
    yield* sectionOf({
      topic,
      counts: counts.topics[at]!,
      ...raisers.get(topic.id)!,
      atLeast: counts.atLeast,
      withSuggestions,
      passages: await passagesUnder(topic.id),
      commenterOf: (comment) => sources.commenters.get(comment)!,
    });
  }
  if (withOrganizations) yield* [PARTS.organizations, ...organizationsOf(scope, commenters)];
  yield* [PARTS.campaigns, ...campaignsOf(scope, campaigns)];
  yield* [PARTS.index, ...indexOf(scope, commenters, campaigns)];
}

export function composeReport(sources: ReportSources): Report {
  const { scope, method, day, withOrganizations } = sources;
  const ids = method.dockets.map(({ id }) => id);
  return {
    subject: `${ids.length === 1 ? 'Docket' : 'Dockets'} ${ids.join(', ')}`,
    subtitles: [...method.dockets.flatMap(({ title }) => title ?? []), `Prepared ${day}`],
    contents: [
      PARTS.method,
      PARTS.summary,
      PARTS.topics,
      ...scope.topics.map(headingOf),
      ...(withOrganizations ? [PARTS.organizations] : []),
      PARTS.campaigns,
      PARTS.index,
    ],
    blocks: blocksOf(sources),
  };
}
