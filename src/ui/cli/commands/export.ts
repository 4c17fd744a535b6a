// `pipeline export`

import type { ExportFormat, ExportOptions, ExportResult } from '../../../actions/export.ts';
import { counted, grouped } from '../../../figures.ts';
import { EXPORT_FORMATS, fileKindOf, isReportFormat } from '../../../query/export/format-list.ts';
import { MOST_SHEET_ROWS } from '../../../query/export/table/cells.ts';
import { describeLeftOut } from '../wording/groups.ts';
import { describeUnsearched } from '../wording/search.ts';
import { type CommandSpec, flag } from './command.ts';
import { filterFlags } from './filter-flags.ts';
import { queryFlags, queryWarnings } from './query-flags.ts';
import { quoteFlags } from './quote-flags.ts';

const STANDARD_OUTPUT = '-';

function warningsOf({
  format,
  comments,
  hits,
  cut,
  outdated,
  unbuilt,
  unsearched,
  leftOut,
  notices = [],
}: ExportResult): string[] {
  return [
    cut > 0 &&
      `${counted(cut, 'cell')} had more than Excel can hold, and ${cut === 1 ? 'is' : 'are'} marked as cut. jsonl and parquet keep everything.`,
    format === 'csv' &&
      (hits ?? comments) >= MOST_SHEET_ROWS &&
      `Excel opens only the first ${grouped(MOST_SHEET_ROWS)} rows of a CSV file. xlsx goes on to a second sheet.`,
    outdated > 0 &&
      `${counted(outdated, 'comment')} changed after the last build, and may lack some text. Run: pipeline build`,
    unsearched > 0 && describeUnsearched(unsearched),
    !!leftOut?.comments && describeLeftOut(leftOut),
    unbuilt > 0 && `Left out ${counted(unbuilt, 'comment')} that no build has reached. Run: pipeline build`,
    ...notices,
  ].filter((warning) => warning !== false);
}

function contentsOf({ comments, hits, excerpts, quotes, organizations }: ExportResult): string {
  if (excerpts !== undefined) return `${counted(excerpts, 'excerpt')} in ${counted(comments, 'comment')}`;
  if (organizations !== undefined) return counted(organizations, 'organization');
  if (quotes !== undefined)
    return `a report on ${counted(comments, 'comment')}, with ${counted(quotes, 'quote')},`;
  return `${hits === undefined ? '' : `${counted(hits, 'hit')} in `}${counted(comments, 'comment')}`;
}

export const exportCommand: CommandSpec<Omit<ExportOptions, 'out'> & { out?: string }> = {
  usage: 'export <format> [target...]',
  summary: `Export comments to a spreadsheet, or write a report. Each comment is one row of ${EXPORT_FORMATS.slice(0, -1).join(', ')} or ${EXPORT_FORMATS.at(-1)}. docx and html are a report by topic, which targets can narrow.`,
  options: [
    flag('--out <file>', 'the file to write (default: standard output; for index, data/comments/_index.csv)'),
    flag('--query <query>', 'only comments that match, each with a file, a page and a snippet'),
    ...queryFlags(),
    flag(
      '--by <unit>',
      '"hit" gives a row for each matching passage, and "excerpt" for each excerpt and suggestion',
    ),
    ...quoteFlags(),
    ...filterFlags(),
    flag('--distinct', 'only one comment from each form-letter group'),
    flag('--matrix', 'a table of organizations by topics, with their positions'),
  ],
  examples: [
    ['export xlsx --out comments.xlsx', 'every comment, for a colleague to read and tag'],
    [`export csv --query '"prior authorization"' --out hits.csv`, 'those that match, cited to the page'],
    ['export xlsx --query rural --by hit --cite bluebook --out quotes.xlsx', 'a quote on each row'],
    ['export xlsx --by excerpt --out excerpts.xlsx', 'the coding and the suggestions, to check in a sheet'],
    ['export xlsx --for ann --out ann.xlsx', "Ann's share of the reading, as a sheet to work in"],
    ['export csl-json --tag key-letter --out letters.json', 'citations for Zotero'],
    ['export docx --cite bluebook --out response.docx', 'a draft response to comments'],
  ],
  async run({ args, flags, workspace, terminal, wantsJson, interruption }) {
    const format = args[0]!.toLowerCase() as ExportFormat;
    const { isBinary } = fileKindOf(format);
    const named = flags.out === STANDARD_OUTPUT ? undefined : flags.out;
    const wantsStream = flags.out === STANDARD_OUTPUT || (named === undefined && format !== 'index');
    const stream = wantsStream && !isBinary && !wantsJson ? terminal.results() : undefined;
    try {
      const result = await (
        await workspace()
      ).export(format, {
        ...flags,
        targets: args.slice(1),
        out: stream ?? named,
        signal: interruption(),
        onProgress: (done) =>
          terminal.progress({
            label: 'export',
            unit: isReportFormat(format) ? 'quotes' : 'comments',
            done,
            total: 0,
          }),
      });
      for (const warning of queryWarnings(flags)) terminal.notice(warning);
      for (const warning of warningsOf(result)) terminal.notice(warning);
      const summary = `Wrote ${contentsOf(result)} to ${result.path}`;
      return { value: result, lines: () => (result.path === null ? [] : [summary]), isSummary: true };
    } catch (error) {
      // A reader such as `head` has seen enough.
      if ((stream?.errored as NodeJS.ErrnoException | undefined)?.code === 'EPIPE') return undefined;
      throw error;
    }
  },
};
