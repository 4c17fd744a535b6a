// Something that runs a model: a server, a function in the config, or the workers.

import { encodeVector } from '../../../rules/embed/vector-bytes.ts';
import { MOST_DIMENSIONS } from '../../workspace/config/embed.ts';

export interface HostFailure {
  /**
   * - `too-long` and `refused` may be caused by one text in the batch.
   * - `busy` and `down` are caused by the host.
   */
  readonly kind: 'too-long' | 'refused' | 'busy' | 'down';
  /** Completes a sentence about the host. */
  readonly detail: string;
  readonly retryAfterMs?: number;
}

export interface Vectors {
  readonly kind: 'vectors';
  readonly dimensions: number;
  readonly vectors: readonly (string | null)[];
}

export interface Identity {
  readonly kind: 'identity';
  /** Empty when the host cannot say which build of the model it has. */
  readonly digest: string;
}

/** Failures are values: no method of a host rejects. */
export interface Host {
  /** The host's name for messages. It holds no secret. */
  readonly label: string;
  /** How many requests the host may have in flight. */
  readonly slots: number;
  identify(signal: AbortSignal): Promise<Identity | HostFailure>;
}

export interface EmbedHost extends Host {
  embed(texts: readonly string[], signal: AbortSignal, digest?: string): Promise<Vectors | HostFailure>;
}

export const down = (detail: string): HostFailure => ({ kind: 'down', detail });

const TOO_LONG =
  /context (length|size|window)|too (long|large)|too many tokens|max\w*[ _](\w+[ _]){0,2}(tokens|length)|less than \d+ tokens/i;

/** Servers agree on no code for an input that is too long, so their message is matched instead. */
export const refusal = (detail: string): HostFailure => ({
  kind: TOO_LONG.test(detail) ? 'too-long' : 'refused',
  detail,
});

const isVector = (value: unknown): value is ArrayLike<number> & Iterable<number> =>
  Array.isArray(value) || value instanceof Float32Array || value instanceof Float64Array;

/** Checks a host's answer for `count` texts. */
export function vectorsIn(answer: unknown, count: number, wanted: number | undefined): Vectors | HostFailure {
  if (!Array.isArray(answer) || !answer.every(isVector)) return down('did not answer with a list of vectors');
  if (answer.length !== count) return refusal(`gave ${answer.length} vectors for ${count} texts`);
  const dimensions = wanted ?? answer[0]?.length ?? 0;
  const wrongLength = answer.find(({ length }) => length !== dimensions);
  if (wrongLength) return down(`gave a vector of ${wrongLength.length} numbers, not ${dimensions}`);
  if (dimensions === 0 || dimensions > MOST_DIMENSIONS)
    return down(`gave vectors of ${dimensions} numbers, and 1 to ${MOST_DIMENSIONS} can be stored`);
  if (!answer.every((vector) => [...vector].every(Number.isFinite)))
    return refusal('gave a vector that is not all numbers');
  return { kind: 'vectors', dimensions, vectors: answer.map(encodeVector) };
}
