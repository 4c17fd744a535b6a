// Times the readers on a folder of real files, beside PyMuPDF and python-docx.
// PIPELINE_BENCH_PYTHON names a Python that has the two libraries. CPU times need Linux.

import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Extraction } from '../rules/extraction.ts';
import { CORES, costOf, extractAll, filesIn, shown } from './reading.ts';

const PYTHON = process.env.PIPELINE_BENCH_PYTHON ?? 'python3';
// The files are repeated up to this many, so that start-up does not dominate.
const FILES_TIMED = { pdf: 1000, docx: 3000 };

function python(paths: readonly string[], answer: 'text' | 'xml' | 'nothing'): string[] {
  const options = { input: JSON.stringify({ paths, answer }), maxBuffer: 2 ** 30, encoding: 'utf8' } as const;
  return JSON.parse(execFileSync(PYTHON, [join(import.meta.dirname, 'readers.py')], options)) as string[];
}

/** Leaves out the text of the files inside the file, which the readers under comparison do not open. */
const textOf = ({ pages }: Extraction): string =>
  pages
    .filter(({ member }) => member === undefined)
    .map(({ text }) => text)
    .join('\n');
const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Word F1 over all the files, and the share of each file's distinct words that we also have. */
function agreement(ours: readonly string[], theirs: readonly string[]): { f1: number; kept: number } {
  let [shared, total, found, distinct] = [0, 0, 0, 0];
  for (const [index, text] of ours.entries()) {
    const [own, other] = [wordsOf(text), wordsOf(theirs[index] ?? '')];
    const unmatched = new Map<string, number>();
    for (const word of own) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
    for (const word of other) {
      if (unmatched.get(word)) shared++;
      if (unmatched.has(word)) unmatched.set(word, Math.max(0, (unmatched.get(word) ?? 0) - 1));
    }
    total += own.length + other.length;
    distinct += new Set(other).size;
    found += [...new Set(other)].filter((word) => unmatched.has(word)).length;
  }
  return { f1: (2 * shared) / total, kept: found / distinct };
}

async function benchFormat(format: 'pdf' | 'docx', candidates: readonly string[]): Promise<void> {
  const extractions = await extractAll(candidates);
  const isRead = (index: number): boolean =>
    extractions[index]?.format === format && extractions[index].status !== 'failed';
  const paths = candidates.filter((_path, index) => isRead(index));
  if (paths.length === 0) return console.log(`${format}: no files`);
  const repeats = Math.ceil(FILES_TIMED[format] / paths.length);
  const repeated = Array.from({ length: repeats }, () => paths).flat();
  console.log(`${format}: ${paths.length} files, ${repeats} times over, on ${CORES} cores`);
  const ours = await costOf(() => extractAll(repeated));
  console.log(`  pipeline      ${shown(ours)}`);
  if (spawnSync(PYTHON, ['-c', `import ${format === 'pdf' ? 'pymupdf' : 'docx'}`]).status !== 0) {
    return console.log('  To compare, set PIPELINE_BENCH_PYTHON to a Python with pymupdf and python-docx.');
  }
  const theirs = await costOf(() => python(repeated, 'nothing'));
  console.log(`  ${format === 'pdf' ? 'PyMuPDF    ' : 'python-docx'}   ${shown(theirs)}`);
  const texts = extractions.filter((_extraction, index) => isRead(index)).map(textOf);
  const { f1, kept } = agreement(texts, python(paths, format === 'pdf' ? 'text' : 'xml'));
  const quality =
    format === 'pdf' ? `word F1 ${f1.toFixed(4)}` : `${(kept * 100).toFixed(2)}% of the words in the XML`;
  const [speed, cpu] = [theirs.wall / ours.wall, ours.cpu / theirs.cpu];
  console.log(`  ${speed.toFixed(2)}× the speed, ${cpu.toFixed(2)}× the CPU, ${quality}`);
}

export async function benchReaders(folder: string): Promise<void> {
  await benchFormat('pdf', filesIn(folder, '.pdf'));
  await benchFormat('docx', filesIn(folder, '.docx'));
}
