// Tells from an indexed record whether an organization sent it.

import type { IndexedComment } from '../index.ts';
import { namesOrganization } from '../submitter.ts';
import { looksLikeOrganization } from './kinds.ts';

/** Goes by this record alone, with no correction applied. */
export function isOrganizationOnRecord(comment: IndexedComment): boolean {
  const { submitter, affiliations } = comment;
  if (submitter === null || affiliations.length === 0) return false;
  return namesOrganization(comment) || (affiliations.includes(submitter) && looksLikeOrganization(submitter));
}
