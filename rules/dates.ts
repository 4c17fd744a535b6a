// Agencies keep Eastern time, so that is the day a date is shown and filtered by.

// Making a formatter loads time zone data, which a build with nothing to do should not pay for.
let formatter: Intl.DateTimeFormat | undefined;
const sameDayByHour = new Map<string, boolean>();

/** The day as `YYYY-MM-DD`. Exactly midnight UTC is how sources write a bare date, so it keeps its day. */
export function easternDay(instant: string | null): string | null {
  const time = Date.parse(instant ?? '');
  if (Number.isNaN(time)) return null;
  const utc = new Date(time).toISOString();
  // Eastern time is four or five hours behind, so only the small hours can fall on another day.
  if (utc.endsWith('T00:00:00.000Z') || utc.slice(11, 13) >= '05') return utc.slice(0, 10);
  // Eastern midnight is the commonest time of all, and the formatter is slow.
  const hour = utc.slice(0, 13);
  let sameDay = sameDayByHour.get(hour);
  if (sameDay === undefined) {
    formatter ??= new Intl.DateTimeFormat('en-US', { timeZone: 'America/New_York', day: 'numeric' });
    sameDayByHour.set(hour, (sameDay = Number(formatter.format(time)) === new Date(time).getUTCDate()));
  }
  return new Date(sameDay ? time : time - 86_400_000).toISOString().slice(0, 10);
}

/** An instant in whole seconds, as every stored format writes it. */
export const utcInstant = (timeMs: number): string => `${new Date(timeMs).toISOString().slice(0, 19)}Z`;
