import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { strFromU8, unzipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { isAsWritten, zipStream } from '../../../../src/zip-stream.ts';
import { withDamagedWord } from '../../../support/damaged-zip.ts';
import { zip } from '../../../support/documents.ts';
import { commentId } from '../../../support/rig.ts';
import { builtDocket } from './docket.ts';

const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => 'no failure',
    (error: Error) => error.message,
  );

test('entries come back whole, and the file is known to be untouched', async () => {
  const rows = Array.from({ length: 50_000 }, (_, at) => `Café ${at}\n`);
  const bytes = await buffer(
    zipStream([
      ['rows.txt', rows],
      ['empty.txt', []],
    ]),
  );
  assert.equal(
    Object.entries(unzipSync(bytes)).map(([name, content]) => [name, strFromU8(content)]),
    [
      ['rows.txt', rows.join('')],
      ['empty.txt', ''],
    ],
  );
  assert.ok(isAsWritten(bytes));
  assert.not(isAsWritten(Buffer.from(zip(unzipSync(bytes)))));
});

test('a workbook that version 0.1.0 wrote is known to be untouched', () => {
  assert.ok(isAsWritten(Buffer.from('504b030414000800080000002128', 'hex')));
});

test("an entry's failure ends the stream with that failure", async () => {
  async function* failing() {
    yield 'One';
    throw new Error('The index is gone.');
  }
  assert.is(
    await failureOf(
      buffer(
        zipStream([
          ['a.txt', ['a']],
          ['b.txt', failing()],
        ]),
      ),
    ),
    'The index is gone.',
  );
});

test('a workbook with a wrong checksum is neither taken in nor replaced', async () => {
  const { rig, workspace } = await builtDocket();
  const { path } = await workspace.export('xlsx', { out: 'all.xlsx' });
  rig.write('all.xlsx', withDamagedWord(readFileSync(path!), commentId(4)));
  assert.is(
    await failureOf(workspace.tagFrom('all.xlsx')),
    'all.xlsx has a damaged part, xl/worksheets/sheet1.xml.\nGet a new copy of the file.',
  );
  assert.is(
    await failureOf(workspace.export('xlsx', { out: 'all.xlsx' })),
    `${path} has a damaged part, xl/worksheets/sheet1.xml. It may have edits that this workspace lacks, so it was not replaced.\nDelete the file, or give --out another.`,
  );
});

test.run();
