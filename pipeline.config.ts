// Builds the sample that `npm start` shows. Its docket and every comment in it are invented.

import { defineConfig, defineRule } from 'docket-pipeline';

export default defineConfig({
  dockets: ['DEMO-2026-0001'],
  sources: { mirror: 'examples/sample/mirror' },
  rules: [
    defineRule({
      name: 'word-count',
      version: 1,
      each: 'comment',
      inputs: ['record', 'combine'],
      output: 'words.txt',
      run: ({ record, combine }) => `${record.id} ${combine.text.split(/\s+/).length}\n`,
    }),
  ],
});
