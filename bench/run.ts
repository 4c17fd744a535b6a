// `npm run bench -- [name...] [options]`. Each benchmark prints ratios to a peer in the same run.

import { parseArgs } from 'node:util';
import type { BenchOptions } from './workspace.ts';

const QUICK = { comments: 2000, rounds: 3 };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    comments: { type: 'string' },
    rounds: { type: 'string' },
    quick: { type: 'boolean' },
    keep: { type: 'string' },
    files: { type: 'string', default: process.env.PIPELINE_TEST_DATA },
  },
});
function numberOption(name: keyof typeof QUICK): number | undefined {
  if (values[name] !== undefined) return Number(values[name]);
  return values.quick ? QUICK[name] : undefined;
}

const comments = numberOption('comments');
const options: BenchOptions = { keep: values.keep, rounds: numberOption('rounds') };

const BENCHMARKS: Record<string, () => Promise<void>> = {
  'no-op': async () => (await import('./no-op.ts')).benchNoOp(comments ?? 100_000, options),
  growth: async () => (await import('./scale.ts')).benchGrowth(comments ?? 100_000, options),
  export: async () => (await import('./export.ts')).benchExport(comments ?? 100_000),
  pull: async () => (await import('./pull.ts')).benchPull(comments),
  search: async () => (await import('./search.ts')).benchSearch(comments ?? 100_000),
  counts: async () => (await import('./counts.ts')).benchCounts(comments ?? 100_000, options),
  'groups-memory': async () => (await import('./groups-memory.ts')).benchGroupsMemory(comments ?? 1_300_000),
  groups: async () => (await import('./groups.ts')).benchGroups(comments ?? 100_000),
  embed: async () => (await import('./embed.ts')).benchEmbed(comments),
  serve: async () => (await import('./serve.ts')).benchServe(comments ?? 100_000, options),
  watch: async () => (await import('./watch.ts')).benchWatch(comments ?? 50_000),
  workers: async () => (await import('./workers.ts')).benchWorkers(comments ?? 20_000),
  suggest: async () => (await import('./suggest.ts')).benchSuggest(comments ?? 100_000, options),
  topics: async () => (await import('./topics.ts')).benchTopics(comments ?? 100_000, options),
  async layout() {
    if (values.files) await (await import('./layout.ts')).benchLayout(values.files);
    else
      console.log('layout needs real DOCX files, so it was left out. Give it a folder of them with --files.');
  },
  async learn() {
    if (values.files) await (await import('./learn.ts')).benchLearn(values.files);
    else
      console.log('learn needs coded comments, so it was left out. Give it a folder of them with --files.');
  },
  async quotes() {
    if (values.files) await (await import('./quotes.ts')).benchQuotes(values.files);
    else console.log('quotes needs real letters, so it was left out. Give it a folder of them with --files.');
  },
  async ocr() {
    if (values.files) await (await import('./ocr.ts')).benchOcr(values.files, options);
    else console.log('ocr needs real scans, so it was left out. Give it a folder of PDFs with --files.');
  },
  async readers() {
    if (values.files) await (await import('./readers.ts')).benchReaders(values.files);
    else
      console.log(
        'readers needs real attachments, so it was left out. Give it a folder of them with --files.',
      );
  },
};

const names = Object.keys(BENCHMARKS);
const isCount = (value: number | undefined, least: number): boolean =>
  value === undefined || (Number.isInteger(value) && value >= least);
if (
  positionals.some((name) => !names.includes(name)) ||
  !isCount(comments, 10) ||
  !isCount(options.rounds, 1)
) {
  console.error(
    `Usage: npm run bench -- [${names.join(' | ')}]... [--comments <10 or more>] [--rounds <1 or more>] ` +
      '[--quick] [--keep <folder>] [--files <folder>]',
  );
  process.exit(2);
}
for (const name of positionals.length > 0 ? positionals : names) await BENCHMARKS[name]!();
