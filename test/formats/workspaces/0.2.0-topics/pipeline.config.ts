import { defineConfig, defineRule } from 'docket-pipeline';
export default defineConfig({ 
  embed: {
  name: 'vowels',
  dimensions: 5,
  embed: async (texts) => texts.map((text) => [...'aeiou'].map((vowel) => text.split(vowel).length)),
},
  corpus: { folders: ['papers'] },
  rules: [defineRule({ name: 'length', version: 1, each: 'comment', inputs: ['combine'], output: 'length.txt', costly: true, run: ({ combine }) => String(combine.text.length) })],
 });
