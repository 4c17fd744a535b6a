// Shares texts among people so that each has about as much to read. The same texts and people give the same shares.

export interface Shared {
  /** In characters. */
  readonly length: number;
  /** Whose share it is so far. */
  readonly person: string | undefined;
  readonly isRead: boolean;
}

/** Opening a comment and deciding on it takes about as long as reading this many characters. */
const CHARACTERS_PER_TEXT = 200;

const effortOf = ({ length }: Shared): number => length + CHARACTERS_PER_TEXT;

/**
 * Returns the new person for each text that needs one. A text that has been read never moves. An unread text moves
 * only if its person is no longer among `people`, or to make a share for someone who has none.
 */
export function shareOut<Text extends Shared>(
  texts: readonly Text[],
  people: readonly string[],
): Map<Text, string> {
  const loads = new Map(people.map((person) => [person, 0]));
  const add = (person: string, effort: number): void => void loads.set(person, loads.get(person)! + effort);
  const lightestOf = (names: readonly string[]): string =>
    names.reduce((best, person) => (loads.get(person)! < loads.get(best)! ? person : best));
  const isKept = ({ person }: Shared): boolean => person !== undefined && loads.has(person);
  for (const text of texts) if (isKept(text)) add(text.person!, effortOf(text));
  const newcomers = people.filter((person) => loads.get(person) === 0);

  const moves = new Map<Text, string>();
  const move = (text: Text, person: string): void => {
    moves.set(text, person);
    add(person, effortOf(text));
  };
  const unread = texts.filter(({ isRead }) => !isRead).toSorted((a, b) => b.length - a.length);
  for (const text of unread) if (!isKept(text)) move(text, lightestOf(people));
  if (newcomers.length === 0) return moves;

  const fair = [...loads.values()].reduce((sum, load) => sum + load) / people.length;
  for (const text of unread.filter(isKept)) {
    const [to, effort] = [lightestOf(newcomers), effortOf(text)];
    if (Math.min(loads.get(text.person!)! - fair, fair - loads.get(to)!) <= effort / 2) continue;
    add(text.person!, -effort);
    move(text, to);
  }
  return moves;
}
