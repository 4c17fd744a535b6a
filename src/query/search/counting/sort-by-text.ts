// Sorts rows by their texts, in the order that `<` gives, with a three-way radix quicksort.
// `Array.sort` compares two whole texts at every step, which for 100,000 names takes longer than counting them.

/** Sorts `rows` in place. Each is an index into `texts`. */
export function sortByText(rows: number[], texts: readonly string[]): void {
  const units = new Int32Array(rows.length);
  function swap(a: number, b: number): void {
    const [row, unit] = [rows[a]!, units[a]!];
    rows[a] = rows[b]!;
    units[a] = units[b]!;
    rows[b] = row;
    units[b] = unit;
  }
  // The texts of a range agree before `depth`. Once it `isRead`, `units` has their code units at that depth.
  const ranges = [{ start: 0, end: rows.length, depth: 0, isRead: false }];
  for (let range = ranges.pop(); range; range = ranges.pop()) {
    const { start, end, depth, isRead } = range;
    for (let at = start; !isRead && at < end; at++) {
      const text = texts[rows[at]!]!;
      units[at] = depth < text.length ? text.charCodeAt(depth) : -1;
    }
    const pivot = units[start + Math.floor(Math.random() * (end - start))]!;
    let [below, above] = [start, end];
    for (let at = start; at < above;) {
      if (units[at]! < pivot) swap(at++, below++);
      else if (units[at]! > pivot) swap(at, --above);
      else at++;
    }
    if (below - start > 1) ranges.push({ start, end: below, depth, isRead: true });
    if (end - above > 1) ranges.push({ start: above, end, depth, isRead: true });
    if (above - below > 1 && pivot >= 0)
      ranges.push({ start: below, end: above, depth: depth + 1, isRead: false });
  }
}
