// Proposes topics from what recurs in each docket, and adds them to the outline.

import { wordsOfNotices } from '../../rules/notice/words.ts';
import { PipelineError } from '../errors.ts';
import { checkCount } from '../option-checks.ts';
import type { CountedSubject } from '../query/discover/count-subjects.ts';
import { recurringIn } from '../query/discover/recurring.ts';
import { sampleOf } from '../query/discover/sample.ts';
import { type SharedLanguage, sharedLanguageIn } from '../query/discover/shared-language.ts';
import { underTopicOf } from '../query/discover/under-topic.ts';
import { withCodings } from '../query/excerpts/coding-reader.ts';
import { noticesIn } from '../query/notices/read-notices.ts';
import type { Readers } from '../query/search/filters/filter.ts';
import { type QuoteOptions, requestOf } from '../query/search/filters/options.ts';
import { Citer } from '../query/search/hits/cite.ts';
import { whileSearching } from '../query/search/matching/searching.ts';
import { Submitters } from '../query/submitters/submitters.ts';
import type { Context } from '../workspace/context.ts';
import { readDocketFile } from '../workspace/formats/docket-file.ts';
import { addTopics, readOutline } from '../workspace/formats/topics-file.ts';
import type { SelectedDocket } from '../workspace/targets/selection.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

const DEFAULT_LIMIT = 10;
// A subject that one text in 1,000 raises is still met about ten times.
const MOST_COMMENTS_READ = 10_000;

export interface DiscoverOptions extends Pick<QuoteOptions, 'cite'> {
  /** Dockets or comments, written as for a build. The default is all. */
  readonly targets?: readonly string[];
  /** The most subjects for each docket, and the most shared passages. The default is 10. */
  readonly limit?: number;
  readonly dryRun?: boolean;
}

export interface DiscoveredSubject extends CountedSubject {
  /** The id of its new topic. */
  readonly id: string;
}

export interface DiscoveredDocket {
  readonly docket: string;
  /** How many comments there are when exact copies count once, and how many of those were read. */
  readonly comments: number;
  readonly read: number;
  /** Not every comment was read, so each count is of a sample. */
  readonly sampled: boolean;
  /** How many distinct texts were read. */
  readonly texts: number;
  /** Without a notice, its words cannot be told from the commenters'. */
  readonly hasNotice: boolean;
  /** The best first. */
  readonly subjects: readonly DiscoveredSubject[];
  readonly shared: SharedLanguage;
}

export interface DiscoverResult {
  readonly dryRun: boolean;
  readonly dockets: readonly DiscoveredDocket[];
}

type Found = Omit<DiscoveredDocket, 'subjects'> & { readonly subjects: readonly CountedSubject[] };

async function discoverIn(
  readers: Readers,
  ids: Uint32Array,
  selected: SelectedDocket,
  { limit = DEFAULT_LIMIT, cite }: DiscoverOptions,
): Promise<Found> {
  const { layout, index } = readers;
  const docket = selected.id;
  const notices = await noticesIn(index, docket);
  const { title, documents } = readDocketFile(layout, docket).record;
  const proposals = documents.filter(({ federalRegisterNumber }) => federalRegisterNumber);
  const titles = [title, ...[...notices, ...proposals].map((one) => one.title)].filter((one) => one !== null);
  const notice = titles.reduce((words, one) => words.add(one), wordsOfNotices(notices));
  const source = { readers, docket, notice, citer: new Citer(layout, cite) };
  const submitters = await Submitters.read(readers);
  const sample = sampleOf(layout, selected, MOST_COMMENTS_READ);
  const outline = (await readOutline(layout)).forDocket(docket);
  const { read, texts, subjects } = await withCodings(readers, (codings) =>
    recurringIn(source, { sample, submitters, titles, underTopic: underTopicOf(outline, codings), limit }),
  );
  const shared = await sharedLanguageIn(source, submitters, ids, limit);
  const [comments, hasNotice] = [sample.total, notices.length > 0];
  return { docket, comments, read, sampled: read < comments, texts, hasNotice, subjects, shared };
}

export async function discoverTopics(
  context: Context,
  options: DiscoverOptions = {},
): Promise<DiscoverResult> {
  const { targets = [], dryRun = false, cite } = options;
  checkCount('--limit', options.limit, 1);
  const found: Found[] = [];
  for (const selected of selectHeld(context, targets)) {
    const { filters } = requestOf({ docket: [selected.id], comments: selected.comments, cite });
    found.push(
      await whileSearching(context, filters, async (searching) =>
        discoverIn(searching, (await searching.scope.all()).ascending(), selected, options),
      ),
    );
  }
  if (found.every(({ comments }) => comments === 0))
    throw new PipelineError(
      'not-built',
      'There is no comment to find subjects in.',
      'Run "pipeline build" first.',
    );
  const topics = found.flatMap(({ docket, subjects }) =>
    subjects.map(({ title, query }) => ({ title, dockets: [docket], query })),
  );
  const ids = (await addTopics(context.layout, topics, { dryRun })).added.map(({ id }) => id);
  const dockets = found.map((one) => ({
    ...one,
    subjects: one.subjects.map((subject) => ({ id: ids.shift()!, ...subject })),
  }));
  return { dryRun, dockets };
}
