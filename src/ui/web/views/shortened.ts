// Cuts a long text at the end of a word, and shows that it was cut.

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).replace(/\s+\S*$|\p{Cs}$/u, '')}…` : text;
