// The formats of `export`. Each loads its writer on first use.

import { suggestion } from '../../../graph/nearest.ts';
import { usageError } from '../../errors.ts';
import type { ReportWriter } from '../report/model.ts';
import type { FormatWriter } from './table/format.ts';

interface FileKind {
  readonly extension: string;
  readonly contentType: string;
  readonly isBinary?: true;
  /** People edit the file, and `tag --from` reads it back. */
  readonly isSpreadsheet?: true;
}

interface Format extends FileKind {
  /** The format cannot hold two entries for one comment. */
  readonly isByComment?: true;
  readonly load: () => Promise<{ readonly write: FormatWriter }>;
}

const CSV = { extension: 'csv', contentType: 'text/csv; charset=utf-8' };

const FORMATS = {
  csv: { ...CSV, isSpreadsheet: true, load: () => import('./formats/csv.ts') },
  xlsx: {
    extension: 'xlsx',
    contentType: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    isBinary: true,
    isSpreadsheet: true,
    load: () => import('./formats/xlsx.ts'),
  },
  jsonl: { extension: 'jsonl', contentType: 'application/jsonl', load: () => import('./formats/jsonl.ts') },
  parquet: {
    extension: 'parquet',
    contentType: 'application/vnd.apache.parquet',
    isBinary: true,
    load: () => import('./formats/parquet.ts'),
  },
  'csl-json': {
    extension: 'json',
    contentType: 'application/vnd.citationstyles.csl+json',
    isByComment: true,
    load: () => import('./formats/csl-json.ts'),
  },
  bibtex: {
    extension: 'bib',
    contentType: 'application/x-bibtex; charset=utf-8',
    isByComment: true,
    load: () => import('./formats/bibtex.ts'),
  },
  index: { ...CSV, isByComment: true, load: () => import('./formats/comments-index.ts') },
} satisfies Record<string, Format>;

interface Report extends FileKind {
  readonly load: () => Promise<{ readonly write: ReportWriter }>;
}

/** A report is a document, and has no rows. */
const REPORTS = {
  docx: {
    extension: 'docx',
    contentType: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    isBinary: true,
    load: () => import('../report/docx/write.ts'),
  },
  html: {
    extension: 'html',
    contentType: 'text/html; charset=utf-8',
    load: () => import('../report/html/write.ts'),
  },
} satisfies Record<string, Report>;

export type ReportFormat = keyof typeof REPORTS;

export const REPORT_FORMATS = Object.keys(REPORTS) as ReportFormat[];

export const isReportFormat = (name: string): name is ReportFormat => Object.hasOwn(REPORTS, name);

export const reportNamed = (name: ReportFormat): Report => REPORTS[name];

export type ExportFormat = keyof typeof FORMATS;

export const EXPORT_FORMATS = Object.keys(FORMATS) as ExportFormat[];

export function formatNamed(name: string): Format {
  if (Object.hasOwn(FORMATS, name)) return FORMATS[name as ExportFormat];
  throw usageError(
    `There is no export format ${JSON.stringify(name)}.`,
    suggestion(name, [...EXPORT_FORMATS, ...REPORT_FORMATS]),
  );
}

export const fileKindOf = (name: string): FileKind =>
  isReportFormat(name) ? REPORTS[name] : formatNamed(name);
