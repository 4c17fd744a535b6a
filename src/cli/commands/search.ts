// `pipeline search`

import { pageRanges } from '../../../rules/page-ranges.ts';
import type { Hit, SearchOptions, SearchResult } from '../../search/search.ts';
import { type CommandSpec, countFlag, flag, listFlag } from '../command.ts';
import type { Line } from '../terminal.ts';
import { counted, grouped, oneLine } from '../text.ts';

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
  const byFile = new Map<string, number[]>();
  for (const { file, member, page } of pages) {
    const name = `${file ?? 'inline text'}${member ? ` (${member})` : ''}`;
    byFile.set(name, [...(byFile.get(name) ?? []), ...(page === null ? [] : [page])]);
  }
  const places = Array.from(byFile, ([name, numbers]) =>
    numbers.length > 0 ? `${name} p. ${pageRanges(numbers)}` : name,
  );
  return [[{ text: `  Matches in: ${oneLine(places.join('; '))}`, style: 'dim' }]];
}

function describeHit(hit: Hit): Line[] {
  const place = [hit.id, hit.file, hit.page !== null && `page ${hit.page}`, hit.ocr && 'read by OCR']
    .filter(Boolean)
    .join(', ');
  return [
    [{ text: oneLine(place), style: 'bold' }],
    ...(hit.text ? [snippet(hit)] : []),
    ...otherPages(hit),
    [{ text: `  ${oneLine(hit.citation)}`, style: 'dim' }],
    '',
  ];
}

function describeResult({ total, comments, unsearched, hits }: SearchResult): Line[] {
  const shown = hits.length < total ? ` Showing the first ${grouped(hits.length)}; --limit 0 shows all.` : '';
  return [
    ...hits.flatMap(describeHit),
    total === 0 ? 'No hits.' : `${counted(total, 'hit')} in ${counted(comments, 'comment')}.${shown}`,
    ...(unsearched > 0
      ? [
          `${counted(unsearched, 'attachment')} in scope could not be fully searched. See: pipeline status --gaps`,
        ]
      : []),
  ];
}

export const searchCommand: CommandSpec<SearchOptions> = {
  usage: 'search [query...]',
  summary:
    'Find pages by their words. Takes words, "a phrase", OR, -word and prefix*; anything else is text to find.',
  options: [
    listFlag('--docket <id>', 'only in this docket; may be repeated'),
    flag('--collection <name>', 'only in this collection: comments'),
    flag('--org <words>', 'only from this organization or agency, also where just the title names it'),
    listFlag('--tag <tag>', 'only comments with this tag; may be repeated', { commas: false }),
    flag('--category <name>', "only this category of submitter, by the agency's name for it"),
    flag('--state <state>', 'only from this state'),
    flag('--has-attachments', 'only comments with attachments'),
    flag('--since <day>', 'on or after this Eastern day, as 2026-08-01'),
    flag('--until <day>', 'on or before this Eastern day'),
    flag('--date <which>', 'the date that --since and --until use: posted (default), received or added'),
    countFlag('--limit <n>', 'hits to show (default: 20; 0 is all)'),
    flag('--by <unit>', '"comment" gives one hit for each comment, with all its pages'),
    flag('--mode <mode>', 'how to match: text'),
  ],
  examples: [
    ['search telehealth rural', 'comments that have both words'],
    [`search '"prior authorization" OR precert* -dental'`, 'a phrase, a prefix and a word to leave out'],
    ["search '501(r)' --org hospital --since 2026-08-01", 'with filters'],
    ['search --org university --limit 0', 'no query lists all that pass the filters'],
  ],
  async run({ args, flags, workspace }) {
    // The shell has taken the quotes off a phrase that stands among other words.
    const words = args.map((arg) =>
      args.length > 1 && /^[^"]*\s[^"]*$/.test(arg.trim()) ? `"${arg}"` : arg,
    );
    const result = await (await workspace()).search({ ...flags, query: words.join(' ') });
    return { value: result, lines: () => describeResult(result) };
  },
};
