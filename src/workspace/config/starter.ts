// The config that `init` writes into a new workspace.

export const STARTER_CONFIG = `import { defineConfig, defineRule } from 'docket-pipeline';

export default defineConfig({
  // The dockets that a plain "pipeline build" keeps current, such as 'CMS-2026-2377'.
  dockets: [],

  // Comments come from the public Mirrulations bucket, unless you name a copy of it on disk.
  // sources: { mirror: './mirror' },

  // Your own papers, to search beside the comments with --collection corpus.
  // corpus: { folders: ['papers'] },

  // A model, to search by meaning. The next build then embeds everything.
  // embed: { provider: 'ollama', model: 'nomic-embed-text' },

  // A language model, to suggest coding under topics.yaml. It is sent the comments' text.
  // model: { provider: 'ollama', model: 'qwen3', maxRequests: 1000 },

  rules: [
    // defineRule({
    //   name: 'word-count',
    //   version: 1,
    //   each: 'comment',
    //   inputs: ['record', 'combine'],
    //   output: 'words.txt',
    //   run: ({ record, combine }) => \`\${record.id} \${combine.text.split(/\\s+/).length}\\n\`,
    // }),
  ],
});
`;
