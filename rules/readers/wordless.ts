// Tells a document that consists of its pictures from one that is merely illustrated.

// Room for a caption, a page number or a line such as "Please see our letter below".
const MOST_INCIDENTAL_CHARS = 200;

export const isWordless = (text: string): boolean =>
  text.slice(0, 100_000).replaceAll(/\s+/g, '').length <= MOST_INCIDENTAL_CHARS;
