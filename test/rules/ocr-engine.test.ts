import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { engineFor } from '../../rules/ocr/engine.ts';
import { TesseractProcess } from '../../rules/ocr/tesseract-process.ts';
import { tiffFile } from '../../rules/ocr/tiff-file.ts';
import { linesIn } from '../../rules/ocr/words.ts';
import { cropped } from '../../rules/readers/picture.ts';
import { blankPage, printedSlip } from '../support/documents-scans.ts';
import { scratchFolder, writeFile } from '../support/scratch.ts';

const hasProgram = String(spawnSync('tesseract', ['--version']).stdout).startsWith('tesseract 5');

const BLANK = cropped(blankPage(), 0, 0, { width: 91, height: 60 });

const withProgram = hasProgram ? test : test.skip.bind(test);

withProgram('a running program reads each picture as a new program would', async () => {
  const args = ['stdin', 'stdout', '--dpi', '200', '-c', 'tessedit_create_tsv=1'];
  const pictures = [await printedSlip('We oppose the proposed rule'), BLANK, await printedSlip('Thank you')];
  const running = new TesseractProcess(args);
  const tables = await Promise.all(pictures.map((picture) => running.recognize(picture)));
  const alone = pictures.map((picture) =>
    execFileSync('tesseract', args, { input: tiffFile(picture), encoding: 'utf8', stdio: 'pipe' }),
  );
  assert.equal(tables.map(linesIn), alone.map(linesIn));
  assert.equal(
    tables.map((table) => linesIn(table).length),
    [1, 0, 1],
  );
});

test('if the running program ends, each picture is read by a new one', async () => {
  const folder = scratchFolder();
  const log = join(folder, 'starts');
  const script = `#!/bin/sh
    case "$*" in
      --version) echo tesseract 5.0.0;;
      --list-langs) echo eng;;
      *stream_filelist*) echo running >> '${log}'; printf '1\\thalf a table\\n'; exit 1;;
      *) echo new >> '${log}'; echo whole table;;
    esac`;
  chmodSync(writeFile(join(folder, 'tesseract'), script), 0o755);
  const { PATH } = process.env;
  process.env.PATH = folder;
  try {
    const engine = await engineFor(['eng']);
    for (const picture of [BLANK, BLANK]) assert.is(await engine.recognize(picture), 'whole table\n');
  } finally {
    process.env.PATH = PATH;
  }
  assert.is(readFileSync(log, 'utf8'), 'running\nnew\nnew\n');
});

test.run();
