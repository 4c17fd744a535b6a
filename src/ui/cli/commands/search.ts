// The `pipeline search` command: its flags, and how it prints hits and counts.

import { counted, grouped } from '../../../figures.ts';
import { COUNTED_FIELDS } from '../../../query/search/filters/counted-fields.ts';
import { describePlaces } from '../../../query/search/hits/places.ts';
import type { Hit, SearchOptions, SearchResult } from '../../../query/search/search.ts';
import { oneLine } from '../../../safe-text.ts';
import type { Line, Terminal } from '../output/terminal.ts';
import { DEFAULT_ROWS, describeCounts } from '../wording/counts.ts';
import { describeLeftOut } from '../wording/groups.ts';
import { describeReading, describeUnsearched } from '../wording/search.ts';
import { type CommandSpec, countFlag, flag } from './command.ts';
import { filterFlags } from './filter-flags.ts';
import { queryFlags } from './query-flags.ts';
import { quoteFlags } from './quote-flags.ts';

function snippet({ text, highlights }: Hit): Line {
  let shown = 0;
  const pieces = highlights.flatMap(([start, end]) => {
    const before = text.slice(shown, start);
    shown = end;
    return [before, { text: text.slice(start, end), style: 'match' } as const];
  });
  return ['  ', ...pieces, text.slice(shown)];
}

function otherPages({ pages = [] }: Hit): Line[] {
  if (pages.length < 2) return [];
  return [[{ text: `  Matches in: ${oneLine(describePlaces(pages).join('; '))}`, style: 'dim' }]];
}

function describeCopies({ group, folded, copies = 1 }: Hit): Line[] {
  const notes = [
    group && `In group ${group.id}, of ${counted(group.size, 'comment')}.`,
    folded &&
      `Stands for ${grouped(folded.comments)} of them, and at least ${counted(folded.submissions, 'submission')}.`,
    copies > 1 && `${grouped(copies)} comments have this text.`,
  ].filter(Boolean);
  return notes.length > 0 ? [[{ text: `  ${oneLine(notes.join(' '))}`, style: 'dim' }]] : [];
}

function describeHit(hit: Hit): Line[] {
  // The id of a document in a corpus folder is its path, so the file is not named twice.
  const file = hit.file && !hit.id.endsWith(hit.file) && hit.file;
  const pages = hit.lastPage ? `pages ${hit.page}-${hit.lastPage}` : hit.page !== null && `page ${hit.page}`;
  const place = [hit.id, file, pages, hit.footnote && `note ${hit.footnote}`, hit.ocr && 'read by OCR']
    .filter(Boolean)
    .join(', ');
  return [
    [{ text: oneLine(place), style: 'bold' }],
    ...(hit.quote ? [`  ${hit.quote}`] : hit.text ? [snippet(hit)] : []),
    ...(hit.fromNotice
      ? [[{ text: "  The words that match here are the notice's own.", style: 'dim' } as const]]
      : []),
    ...otherPages(hit),
    ...describeCopies(hit),
    [{ text: `  ${oneLine(hit.citation)}`, style: 'dim' }],
    '',
  ];
}

function describeTotals(
  { total, comments, counts }: SearchResult,
  hits: number,
  flags: SearchOptions,
): string {
  const { offset = 0, mode = 'text', collection = 'comments', distinct } = flags;
  const records = counted(
    comments,
    `${distinct ? 'distinct ' : ''}${collection === 'comments' ? 'comment' : 'record'}`,
  );
  if (total === 0) return 'No hits.';
  if (counts)
    return `${records}. Submissions are a lower bound: agencies do not always say what a record stands for.`;
  const all =
    mode === 'text'
      ? `${counted(total, 'hit')} in ${records}.`
      : `The nearest ${counted(total, 'hit')}, in ${records}.`;
  if (hits === total) return all;
  if (hits === 0) return `${all} --offset ${offset} is past the last.`;
  const shown =
    offset === 0 ? `the first ${grouped(hits)}` : `${grouped(offset + 1)} to ${grouped(offset + hits)}`;
  return `${all} Showing ${shown}; --limit 0 shows ${mode === 'text' ? 'all' : 'more'}.`;
}

/** Returns what follows the hits, of which `hits` were shown. */
function describeEnd(result: SearchResult, hits: number, flags: SearchOptions): Line[] {
  const { unsearched, unembedded = 0 } = result;
  const caveats = [
    !!result.leftOut?.comments && describeLeftOut(result.leftOut),
    unsearched > 0 && describeUnsearched(unsearched),
    unembedded > 0 &&
      `${counted(unembedded, 'comment')} in scope could not be searched by meaning yet. Run: pipeline build`,
  ];
  return [
    ...describeCounts(result, flags),
    describeTotals(result, hits, flags),
    ...describeReading(result),
    ...caveats.filter((caveat) => caveat !== false),
  ];
}

async function printParts(
  terminal: Terminal,
  parts: AsyncIterable<SearchResult>,
  flags: SearchOptions,
): Promise<void> {
  let last: SearchResult | undefined;
  let hits = 0;
  for await (last of parts) {
    hits += last.hits.length;
    if (!(await terminal.printResult(last.hits.flatMap(describeHit)))) return;
  }
  await terminal.printResult(describeEnd(last!, hits, flags));
}

export const searchCommand: CommandSpec<SearchOptions> = {
  usage: 'search [query...]',
  summary:
    'Find pages by their words. Takes words, "a phrase", AND, OR, NOT, parentheses, w/5, /s, /p, -word and prefix*.',
  options: [
    ...queryFlags(),
    ...filterFlags(),
    countFlag('--limit <n>', 'hits to show (default: 20; 0 is all)'),
    countFlag('--offset <n>', 'hits to pass over first'),
    flag('--by <unit>', '"comment" gives one hit for each comment, with all its pages'),
    flag('--distinct', 'one hit for each form-letter group'),
    flag(
      '--count-by <field>',
      `count the comments by ${COUNTED_FIELDS.slice(0, -1).join(', ')} or ${COUNTED_FIELDS.at(-1)}; two, as state,tag, give a cross-table`,
    ),
    ...quoteFlags(),
    flag('--mode <mode>', 'how to match: text (default), semantic or hybrid'),
  ],
  examples: [
    ['search telehealth rural', 'comments that have both words'],
    [`search '"prior authorization" OR precert* -dental'`, 'a phrase, a prefix and a word to leave out'],
    [`search '(ban OR prohibit!) /s "deferred interest"'`, 'in one sentence'],
    ['search nonprofit --forms', 'nonprofits and non-profit too'],
    ["search '501(r)' --org hospital --since 2026-08-01", 'with filters'],
    ['search --org university --limit 0', 'no query lists all that pass the filters'],
    ['search telehealth --count-by state', 'how many said it, from each state'],
    ["search --mode hybrid 'cost of getting to a clinic'", 'by meaning as well as by words'],
  ],
  async run({ args, flags, workspace, terminal, wantsJson }) {
    // The shell removes the quotes from a phrase, so they are put back when the phrase is among other words.
    const words = args.map((arg) =>
      args.length > 1 && /^[^"]*\s[^"]*$/.test(arg.trim()) ? `"${arg}"` : arg,
    );
    const limit = flags.limit ?? (flags.countBy && !wantsJson ? DEFAULT_ROWS : undefined);
    const parts = (await workspace()).searchInParts({ ...flags, limit, query: words.join(' ') });
    await (wantsJson ? terminal.printJsonParts(parts, 'hits') : printParts(terminal, parts, flags));
    return undefined;
  },
};
