// The orders in which `nextUnread` can offer texts. A new order is one file and one line here.

import type { Context } from '../../workspace/context.ts';

/** The comment to read for one distinct text. */
export interface Candidate {
  readonly docket: string;
  readonly id: string;
  readonly isUnread: boolean;
}

/**
 * Receives every text in scope, read or not, in the agency's order. Returns those to offer, first things first.
 * The texts that have been read are passed over afterwards.
 */
export type Order = (context: Context, candidates: readonly Candidate[]) => Promise<readonly Candidate[]>;

export const ORDERS = {
  /** The agency's order, with each form letter's additions straight after it. */
  posted: async (_, candidates) => candidates,
  /** First the texts that the learner is least sure of. */
  teach: async (context, candidates): ReturnType<Order> =>
    (await import('./learning-orders.ts')).teachingFirst(context, candidates),
  /** Only the blind sample. */
  sample: async (context, candidates): ReturnType<Order> =>
    (await import('./learning-orders.ts')).sampleOnly(context, candidates),
} satisfies Record<string, Order>;

export type ReviewOrder = keyof typeof ORDERS;
