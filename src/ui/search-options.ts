// The options of a search that are not filters. The command line's flags and an assistant's parameters both come from here.

export interface SearchOption {
  /** Its flag, and its field in `SearchOptions`. */
  readonly name: string;
  /** Such as `<style>`. An option with no argument is a switch. */
  readonly argument?: string;
  readonly help: string;
}

/** How a query is read. */
export const QUERY_OPTIONS: readonly SearchOption[] = [
  { name: 'forms', help: 'also match plurals, possessives, and words joined, hyphenated or spaced' },
  {
    name: 'syntax',
    argument: '<syntax>',
    help: '"plain" takes AND, NOT, parentheses, w/5, /s, /p and ! for text',
  },
];

export const CITE_OPTION: SearchOption = {
  name: 'cite',
  argument: '<style>',
  help: 'how to cite: plain (default) or bluebook',
};

/** How a passage is quoted and cited. */
export const QUOTE_OPTIONS: readonly SearchOption[] = [
  { name: 'context', argument: '<unit>', help: 'quote the whole sentence or paragraph of each hit' },
  CITE_OPTION,
];
