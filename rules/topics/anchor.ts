// Describes a passage by its words and their neighbours, and finds it again after the text has changed.

import { countWhile } from '../document/plain-text.ts';
import type { Token } from '../document/tokens.ts';
import { flowAt, type Place, type PlainComment } from './comment-text.ts';
import { findQuote } from './find-quote.ts';
import { wordsIn, wordsOfComment } from './words.ts';

const NEIGHBOUR_CHARACTERS = 64;
const NEIGHBOURS_COMPARED = 8;

/** The W3C's text quote selector. */
export interface Anchor {
  readonly exact: string;
  readonly prefix: string;
  readonly suffix: string;
  /** Set by `lastingAnchorAt` when the comment had these words more than once. */
  readonly repeat?: Repeat;
}

export interface Repeat {
  /** Which instance this is, from 0. */
  readonly index: number;
  readonly count: number;
  /** Another instance had the same neighbours too. */
  readonly hasTwin: boolean;
}

/** Reads only the passage and its neighbours, so it is quick. The range must not cut a word. */
export function anchorAt(comment: PlainComment, start: number, end: number): Anchor {
  const { text } = comment;
  const [first, last] = flowAt(comment, start);
  const [from, to] = [
    Math.max(first, start - NEIGHBOUR_CHARACTERS),
    Math.min(last, end + NEIGHBOUR_CHARACTERS),
  ];
  const [before, after] = [text.slice(from, start), text.slice(end, to)];
  // A neighbour that was cut short is dropped, and so is half of a surrogate pair.
  return {
    exact: text.slice(start, end),
    prefix: from > first ? before.replace(/^\S*\s|^\p{Cs}/u, '') : before,
    suffix: to < last ? after.replace(/\s\S*$|\p{Cs}$/u, '') : after,
  };
}

interface Instance {
  readonly place: Place;
  readonly hasPrefix: boolean;
  readonly hasSuffix: boolean;
}

const hasBoth = ({ hasPrefix, hasSuffix }: Instance): boolean => hasPrefix && hasSuffix;

function instancesOf(comment: PlainComment, { exact, prefix, suffix }: Anchor): Instance[] {
  const tokens = wordsOfComment(comment);
  const before = wordsIn(prefix).reverse().slice(0, NEIGHBOURS_COMPARED);
  const after = wordsIn(suffix).slice(0, NEIGHBOURS_COMPARED);
  return findQuote(comment, exact).map((place) => {
    const [first, last] = flowAt(comment, place.start);
    function has(neighbours: readonly Token[], from: number, step: number): boolean {
      const keyAt = (distance: number): string | undefined => {
        const token = tokens[from + step * distance];
        return token && token.start >= first && token.end <= last ? token.key : undefined;
      };
      return neighbours.length > 0 ? neighbours.every(({ key }, at) => key === keyAt(at)) : !keyAt(0);
    }
    return {
      place,
      hasPrefix: has(before, countWhile(tokens, ({ end }) => end <= place.start) - 1, -1),
      hasSuffix: has(
        after,
        countWhile(tokens, ({ start }) => start < place.end),
        1,
      ),
    };
  });
}

/** An anchor to store. It knows of the passage's repeats, so that it never passes to one when its own words are deleted. */
export function lastingAnchorAt(comment: PlainComment, start: number, end: number): Anchor {
  const anchor = anchorAt(comment, start, end);
  const instances = instancesOf(comment, anchor);
  if (instances.length < 2) return anchor;
  const distances = instances.map(({ place }) => Math.abs(place.start - start));
  const index = distances.indexOf(distances.reduce((least, next) => Math.min(least, next)));
  const hasTwin = instances.some((instance, at) => at !== index && hasBoth(instance));
  return { ...anchor, repeat: { index, count: instances.length, hasTwin } };
}

const onlyOf = <Item>(items: readonly Item[]): Item | undefined =>
  items.length === 1 ? items[0] : undefined;

/** Returns undefined if the words are gone, or if it cannot be told which of their instances was meant. */
export function locate(comment: PlainComment, anchor: Anchor): Place | undefined {
  const instances = instancesOf(comment, anchor);
  const { repeat } = anchor;
  const whole = instances.filter(hasBoth);
  const byOneSide = new Set(
    [instances.filter(({ hasPrefix }) => hasPrefix), instances.filter(({ hasSuffix }) => hasSuffix)].flatMap(
      (sharing) => onlyOf(sharing) ?? [],
    ),
  );
  if (!repeat) return (onlyOf(instances) ?? whole[0] ?? onlyOf([...byOneSide]))?.place;

  const counted = instances.length === repeat.count ? instances[repeat.index] : undefined;
  if (counted && hasBoth(counted)) return counted.place;
  if (repeat.hasTwin) return undefined;
  return (onlyOf(whole) ?? (counted && byOneSide.has(counted) ? counted : undefined))?.place;
}
