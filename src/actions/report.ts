// Writes a report, or the matrix of organizations by topics, to a stream. It changes nothing.

import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { easternDay } from '../../rules/dates.ts';
import { usageError } from '../errors.ts';
import { formatNamed, isReportFormat, type ReportFormat, reportNamed } from '../query/export/format-list.ts';
import type { TableWriter } from '../query/export/table/table.ts';
import { inPieces, type WriteOptions, type Written } from '../query/export/write-export.ts';
import { campaignsIn } from '../query/report/campaigns.ts';
import { composeReport } from '../query/report/compose.ts';
import { type CodedScope, type ScopeOptions, withCodedScope } from '../query/topic-counts/coded-scope.ts';
import { commentersOf } from '../query/topic-counts/commenters.ts';
import { matrixOf } from '../query/topic-counts/matrix.ts';
import { passagesUnder } from '../query/topic-counts/quoted-passages.ts';
import { Quoter } from '../query/topics/quoter.ts';
import type { Context } from '../workspace/context.ts';
import { methodFor, readStatesIn } from './report-method.ts';

type Options = Omit<WriteOptions, 'format'> & ScopeOptions;
type Out = Writable | (() => Writable);

const NOTHING_LEFT_OUT = { cut: 0, outdated: 0, unsearched: 0 };

function withTopics<T>(
  context: Context,
  what: string,
  options: Options,
  work: (scope: CodedScope) => Promise<T>,
): Promise<T> {
  const stray = (['by', 'context', 'distinct'] as const).find((name) => options[name]);
  if (stray) throw usageError(`--${stray} cannot go with ${what}.`, 'Leave it out.');
  return withCodedScope(
    context,
    options,
    (scope) => {
      if (scope.topics.length > 0 && scope.selection.length > 0) return work(scope);
      throw usageError(
        `There are no topics for ${what}.`,
        'List some in topics.yaml, and code passages with "pipeline code".',
      );
    },
    { countsSuggestions: false },
  );
}

const send = (chunks: AsyncIterable<string | Uint8Array>, out: Out, { signal }: Options): Promise<void> =>
  pipeline(inPieces(chunks), typeof out === 'function' ? out() : out, { signal });

export async function writeReport(
  context: Context,
  format: ReportFormat,
  options: Options,
  out: Out,
): Promise<Written> {
  const { write } = await reportNamed(format).load();
  const states = await readStatesIn(context, options);
  return withTopics(context, 'a report', options, async (scope) => {
    const quoter = new Quoter(scope.searching, options.cite);
    let quotes = 0;
    const report = composeReport({
      scope,
      method: await methodFor(context, options, scope, states),
      commenters: await commentersOf(scope.searching, scope.comments),
      campaigns: campaignsIn(scope),
      async passagesUnder(topic) {
        const passages = await passagesUnder(scope, quoter, topic, options.signal);
        options.onProgress?.((quotes += passages.length));
        return passages;
      },
      day: easternDay(new Date().toISOString())!,
      withOrganizations: format === 'html',
    });
    await send(write(report), out, options);
    return { comments: scope.comments.length, quotes, ...NOTHING_LEFT_OUT };
  });
}

export async function writeMatrix(
  context: Context,
  format: string,
  options: Options,
  out: Out,
): Promise<Written> {
  if (isReportFormat(format) || formatNamed(format).isByComment)
    throw usageError(`--matrix cannot go with ${format}.`, 'Export xlsx, csv, jsonl or parquet.');
  const write = (await formatNamed(format).load()).write as TableWriter;
  return withTopics(context, '--matrix', options, async (scope) => {
    const { columns, rows, comments } = await matrixOf(scope);
    const written = { comments, organizations: rows.length, ...NOTHING_LEFT_OUT };
    async function* each(): AsyncGenerator<{ row: object }> {
      for (const row of rows) yield { row };
    }
    await send(
      write({ name: 'Organizations', columns, rows: each(), onCut: () => written.cut++ }),
      out,
      options,
    );
    return written;
  });
}
