// Invented comments on a wind farm, each on one known subject, for tests of learning.

import { scramble } from '../../rules/groups/phrases.ts';

export const SUBJECTS = {
  birds: 'eagles hawks nesting migration collisions blades flyway raptors feathers habitat grouse wings',
  water: 'aquifer wells groundwater irrigation springs runoff drought pumping creek drinking canal basin',
  noise: 'noise decibels humming sleep loud vibration quiet night sound rumble ears acoustic',
  thanks:
    'thanks regards sincerely opportunity appreciate attention letter writing respectfully staff hearing kindly',
  billing:
    'medicare billing physician claims reimbursement hospital patients codes premiums insurer clinic nurse',
} as const;

export type Subject = keyof typeof SUBJECTS;

export const STANCES = {
  support: 'We welcome and applaud this excellent plan.',
  oppose: 'We reject and condemn this dreadful plan.',
} as const;

/** The same subject and number always give the same paragraph. */
export function paragraphOn(subject: Subject, number: number): string {
  const shared = subject === 'billing' ? '' : ' project turbines valley county wind ridge';
  const words = `${SUBJECTS[subject]}${shared}`.split(' ');
  const picked = Array.from(
    { length: 18 },
    (_, at) => words[(scramble(number * 97 + at + 1) >>> 0) % words.length],
  );
  return `The ${picked.join(' ')}.`;
}
