// Real comments are kept outside the repository. Tests that need them are skipped without.

import { join } from 'node:path';

const root = process.env.PIPELINE_TEST_DATA;

export const realData = (...path: string[]) => join(root ?? '', ...path);

/** `withRealData(test)('name', ...)` runs like `test`, or is counted as skipped. */
export const withRealData = <Test extends { skip: unknown }>(test: Test) =>
  root ? test : (test.skip as Test);
