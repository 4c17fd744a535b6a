// Times work inside this process, and holds it against the aim for a count or a view of the page.

const AIM = { ms: 200, comments: 100_000 };

export interface Timing {
  /** The first run, which may compile code or fill a cache. The other figures are medians of the later runs. */
  readonly firstMs: number;
  readonly ms: number;
  readonly cpuMs: number;
}

export async function timeInProcess(work: () => Promise<unknown>, rounds: number): Promise<Timing> {
  const runs: Omit<Timing, 'firstMs'>[] = [];
  while (runs.length <= rounds) {
    const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(cpuBefore);
    runs.push({ ms: performance.now() - started, cpuMs: (user + system) / 1000 });
  }
  const firstMs = runs.shift()!.ms;
  const median = (key: 'ms' | 'cpuMs'): number =>
    runs.map((run) => run[key]).sort((a, b) => a - b)[rounds >> 1]!;
  return { firstMs, ms: median('ms'), cpuMs: median('cpuMs') };
}

/** Marks a time that misses the aim, which holds up to its number of comments. */
export const againstAim = ({ ms }: Timing, comments: number): string =>
  `${Math.round(ms)} ms${ms > AIM.ms && comments <= AIM.comments ? `, over ${AIM.ms}` : ''}`;
