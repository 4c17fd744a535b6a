// Times OCR on the scanned pages in a folder of real files, beside tesseract alone. CPU times need Linux.

import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Extraction } from '../rules/extraction.ts';
import { median } from '../rules/layout/page.ts';
import { ocrRule } from '../rules/ocr.ts';
import { reader as pdfReader } from '../rules/readers/pdf.ts';
import type { Picture } from '../rules/readers/picture.ts';
import { Budget } from '../rules/readers/reader.ts';
import { sourceFile, stepContext } from '../test/support/documents-steps.ts';
import {
  CORES,
  type Cost,
  costOf,
  extractAll,
  filesIn,
  inParallel,
  SETTINGS,
  shown,
  withPool,
} from './reading.ts';
import type { BenchOptions } from './workspace.ts';

const SCANS_TIMED = 24;

interface ScannedPage {
  readonly path: string;
  readonly page: number;
  /** An extraction with this page as its only scan. */
  readonly extract: Extraction;
}

/** Picks a sample that is spread evenly over all the scanned pages. */
async function someScannedPages(paths: readonly string[]): Promise<ScannedPage[]> {
  const all = (await extractAll(paths)).flatMap((extract, index) =>
    (extract.format === 'pdf' ? (extract.scans ?? []) : [])
      .filter(({ route }) => route.length === 0)
      .map((scan) => ({ path: paths[index] ?? '', page: scan.page, extract: { ...extract, scans: [scan] } })),
  );
  const step = Math.max(1, Math.floor(all.length / SCANS_TIMED));
  return all.filter((_page, index) => index % step === 0).slice(0, SCANS_TIMED);
}

const recognizeAll = (pages: readonly ScannedPage[]): Promise<Extraction[]> =>
  withPool((pool) => {
    const [rule, context] = [ocrRule({ ...SETTINGS, enabled: true, languages: ['eng'] }), stepContext(pool)];
    return inParallel(pages, CORES, async ({ path, extract }) =>
      rule.run({ extract, renditions: [sourceFile(path)] }, context),
    );
  });

async function pipelineWith(PATH: string | undefined, pages: readonly ScannedPage[]): Promise<Cost> {
  const usualPath = process.env.PATH;
  process.env.PATH = PATH;
  let results: Extraction[] = [];
  const cost = await costOf(async () => (results = await recognizeAll(pages)));
  process.env.PATH = usualPath;
  const read = results.filter((result) => !result.stopped && result.pages.some(({ ocr }) => ocr));
  if (read.length < pages.length / 2) throw new Error(`OCR read only ${read.length} of the pages.`);
  return cost;
}

const pgmFile = ({ width, height, pixels }: Picture): Buffer =>
  Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]);

/** The pages are drawn beforehand, outside the time measured. */
async function tesseractAlone(pages: readonly ScannedPage[]): Promise<Cost> {
  const folder = mkdtempSync(join(tmpdir(), 'pipeline-bench-'));
  try {
    const files = await inParallel([...pages.entries()], 1, async ([index, { path, page }]) => {
      const picture = await pdfReader.draw(readFileSync(path), page, new Budget(SETTINGS));
      writeFileSync(join(folder, `${index}.pgm`), pgmFile(picture));
      return join(folder, `${index}.pgm`);
    });
    const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
    const run = (file: string): Promise<unknown> =>
      promisify(execFile)('tesseract', [file, 'stdout', '--dpi', '200'], { env });
    return await costOf(() => inParallel(files, CORES, run));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function benchOcr(folder: string, { rounds = 1 }: BenchOptions): Promise<void> {
  const pages = await someScannedPages(filesIn(folder, '.pdf'));
  console.log(`ocr: ${pages.length} scanned pages, on ${CORES} cores`);
  if (pages.length === 0) return;
  const hasProgram = spawnSync('tesseract', ['--version']).status === 0;
  const contenders = Object.entries({
    ...(hasProgram && {
      'tesseract alone': () => tesseractAlone(pages),
      'pipeline with tesseract': () => pipelineWith(process.env.PATH, pages),
    }),
    'pipeline as installed': () => pipelineWith('', pages),
  }).map(([name, time]) => ({ name, time, costs: [] as Cost[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { time, costs } of contenders) costs.push(await time());
  }
  let peer: Cost | undefined;
  for (const { name, costs } of contenders) {
    const cost = { wall: median(costs.map(({ wall }) => wall)), cpu: median(costs.map(({ cpu }) => cpu)) };
    const ratios = peer
      ? `, ${(cost.wall / peer.wall).toFixed(2)}× the time, ${(cost.cpu / peer.cpu).toFixed(2)}× the CPU`
      : '';
    console.log(
      `  ${name.padEnd(26)}${(pages.length / cost.wall).toFixed(2)} pages a second (${shown(cost)})${ratios}`,
    );
    peer ??= cost;
  }
}
