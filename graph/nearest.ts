// Suggests the name that was probably meant by a misspelt name.

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length]!;
}

export function nearest(name: string, known: readonly string[]): string | undefined {
  const typed = name.slice(0, 100).toLowerCase();
  const [best] = known
    .map((candidate) => ({ candidate, distance: editDistance(typed, candidate.toLowerCase()) }))
    .toSorted((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, best.candidate.length / 2) ? best.candidate : undefined;
}

export const chooseOneOf = (known: readonly string[]): string =>
  `Choose one of: ${known.toSorted().join(', ')}.`;

/** Returns a remedy for an unknown name: the closest known name if one is close, or else the list of choices. */
export function suggestion(name: string, known: readonly string[]): string {
  const meant = nearest(name, known);
  return meant === undefined ? chooseOneOf(known) : `Did you mean "${meant}"?`;
}
