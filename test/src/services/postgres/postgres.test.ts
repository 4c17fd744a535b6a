// One file, because PGlite takes seconds to start.

import { test } from 'uvu';
import { freshPostgres } from '../../../support/postgres.ts';
import { analysisSuite } from '../../query/search/analysis-suite.ts';
import { columnsSuite } from '../../query/search/columns-suite.ts';
import { documentSuite } from '../../query/search/document-suite.ts';
import { operatorSuite } from '../../query/search/operator-suite.ts';
import { oracleSuite } from '../../query/search/oracle-suite.ts';
import { searchRigs } from '../../query/search/rig.ts';
import { searchSuite } from '../../query/search/search-suite.ts';
import { workspaceSuite } from './workspace-suite.ts';

const postgres = await freshPostgres();
const { rigWith, closeAll } = searchRigs(postgres.url);

await searchSuite(rigWith);
documentSuite(rigWith);
columnsSuite(rigWith, 2);
oracleSuite(rigWith, postgres.real ? 3 : 1);
operatorSuite(rigWith, postgres.real ? 2 : 1);
await analysisSuite(postgres.url);
workspaceSuite(postgres.url);

test.after(async () => {
  await closeAll();
  await postgres.stop();
});
test.run();
