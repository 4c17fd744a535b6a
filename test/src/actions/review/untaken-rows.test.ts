import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commentId } from '../../../support/rig.ts';
import { openpyxl, withCalc } from '../../../support/spreadsheets.ts';
import { reviewedDocket } from './reviewed-docket.ts';

const { rig, workspace } = await reviewedDocket();

test('a sheet with a row that is not taken exits 1, and says so last', async () => {
  rig.write('in.csv', `id,topic\n${commentId(6)},fees\n${commentId(6)},feez\n`);
  const { code, stdout, stderr } = await rig.pipeline('code', '--from', 'in.csv', '--quiet');
  assert.is(code, 1);
  assert.match(stdout, /1 excerpt added\.\nNot taken: row 3/);
  assert.match(stderr, 'Could not take 1 row. The rest was taken.');
});

withCalc(test)('a sheet of the workbook that has no header is named', async () => {
  const { path } = await workspace.export('xlsx', { by: 'excerpt', out: 'out.xlsx' });
  openpyxl(path!, `book.create_sheet('More').append(['${commentId(5)}', 'fees'])\nbook.save(path)`);
  assert.equal((await workspace.codeFrom('out.xlsx')).otherSheets, ['More']);
});

test.run();
