// Runs Tesseract: the installed program if it has the languages, or else the bundled WebAssembly build.

import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Worker } from 'tesseract.js';
import { TransientError } from '../../graph/rule.ts';
import type { Picture } from '../readers/picture.ts';
import { loaded } from '../readers/reader.ts';
import { TesseractProcess } from './tesseract-process.ts';
import { tiffFile } from './tiff-file.ts';

const require = createRequire(import.meta.url);

export interface Engine {
  readonly name: string;
  /** Returns Tesseract's table of words, as tab-separated values. */
  recognize(picture: Picture): Promise<string>;
}

const SETTINGS = { tessedit_pageseg_mode: '3', user_defined_dpi: '200' };

function tesseract(args: readonly string[], input?: Buffer): Promise<string> {
  return new Promise((resolve, reject) => {
    const program = execFile('tesseract', args, { maxBuffer: 1 << 28 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    program.stdin?.on('error', () => {}).end(input);
  });
}

/** Reads with one program that stays running, or if that fails, with a new program for each picture. */
function recognizerWith(args: readonly string[], version: string): Engine['recognize'] {
  let canStayRunning = Number.parseInt(version) >= 5 && process.platform !== 'win32';
  let running: TesseractProcess | undefined;
  return async (picture) => {
    try {
      if (canStayRunning) return await (running ??= new TesseractProcess(args)).recognize(picture);
    } catch {
      canStayRunning = false;
    }
    return tesseract(args, tiffFile(picture));
  };
}

async function installedEngine(languages: readonly string[]): Promise<Engine | undefined> {
  const [about = '', list = ''] = await Promise.all(
    ['--version', '--list-langs'].map((flag) => tesseract([flag]).catch(() => '')),
  );
  const version = /^tesseract v?(([4-9]|\d\d)\.\S+)/.exec(about)?.[1];
  const installed = list.split(/\s+/);
  if (!version || !languages.every((language) => installed.includes(language))) return undefined;
  const settings = Object.entries({ ...SETTINGS, tessedit_create_tsv: '1' });
  const args = [
    'stdin',
    'stdout',
    '-l',
    languages.join('+'),
    ...settings.flatMap((pair) => ['-c', pair.join('=')]),
  ];
  const recognize = recognizerWith(args, version);
  return {
    name: `tesseract ${version}`,
    // A failure of the program says nothing about the page, so the bundled engine reads the page instead.
    recognize: (picture) =>
      recognize(picture).catch(async () => (await bundledEngine(languages)).recognize(picture)),
  };
}

function languageFile(language: string): string {
  const name = `@tesseract.js-data/${language}`;
  try {
    const folder = dirname(require.resolve(`${name}/package.json`));
    return join(folder, '4.0.0_best_int', `${language}.traineddata.gz`);
  } catch {
    throw new TransientError(
      `OCR has no data for the language "${language}". Install the tesseract program with that language, or the npm package ${name} beside docket-pipeline.`,
    );
  }
}

async function startBundledEngine(languages: readonly string[]): Promise<Engine> {
  const { createWorker, OEM } = await loaded(import('tesseract.js'));
  const files = languages.map(languageFile);
  // tesseract.js wants all languages in one folder, and would download them if it were given no folder.
  const langPath = mkdtempSync(join(tmpdir(), 'pipeline-ocr-'));
  try {
    for (const file of files) copyFileSync(file, join(langPath, basename(file)));
    const worker = await new Promise<Worker>((resolve, reject) => {
      const options = { langPath, cacheMethod: 'none', errorHandler: reject };
      createWorker([...languages], OEM.LSTM_ONLY, options).then(resolve, reject);
    });
    await worker.setParameters(SETTINGS as object);
    return {
      name: `tesseract.js ${(require('tesseract.js/package.json') as { version: string }).version}`,
      recognize: async (picture) =>
        (await worker.recognize(tiffFile(picture), {}, { text: false, tsv: true })).data.tsv ?? '',
    };
  } finally {
    rmSync(langPath, { recursive: true, force: true });
  }
}

function onceForEach<T>(start: (languages: readonly string[]) => Promise<T>): typeof start {
  const started = new Map<string, Promise<T>>();
  return (languages) => {
    const engine = started.get(languages.join()) ?? start(languages);
    started.set(languages.join(), engine);
    return engine;
  };
}

const bundledEngine = onceForEach((languages) =>
  startBundledEngine(languages).catch((error: unknown) => {
    throw error instanceof TransientError
      ? error
      : new TransientError(`OCR could not start: ${String(error)}`);
  }),
);

// Tesseract names some script even for handwriting, but with less confidence than this.
const SURE_OF_SCRIPT = 2;

/** Returns a name such as `Cyrillic`. Only the installed program can tell, and only if it has its `osd` data. */
export async function scriptOf(picture: Picture): Promise<string | undefined> {
  const report = await tesseract(['stdin', 'stdout', '--psm', '0', '--dpi', '200'], tiffFile(picture)).catch(
    () => '',
  );
  const [, script, confidence] = /^Script: (\w+)\s+Script confidence: ([\d.]+)/m.exec(report) ?? [];
  return Number(confidence) >= SURE_OF_SCRIPT ? script : undefined;
}

export const engineFor = onceForEach(
  async (languages): Promise<Engine> => (await installedEngine(languages)) ?? bundledEngine(languages),
);
