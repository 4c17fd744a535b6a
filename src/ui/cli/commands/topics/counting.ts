// `pipeline topics` with no mode.

import { table } from '../../output/table.ts';
import type { TopicsMode } from './mode.ts';

export const counting: Omit<TopicsMode<object>, 'flag'> = {
  examples: [['topics', 'each topic of the outline']],
  async run({ workspace }) {
    const { list } = await (await workspace()).outline();
    const rows = list.map(({ id, title }) => [id, title]);
    return { value: { topics: list }, lines: () => table(['topic', 'title'], rows) };
  },
};
