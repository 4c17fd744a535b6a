// The bytes of `learned.json`. The same learning always gives the same bytes.

import { createHash } from 'node:crypto';
import type { Classifier } from './classifier.ts';
import type { Learned } from './learn.ts';
import { Vocabulary } from './vocabulary.ts';

export const LEARNED_VERSION = 1;
export const RELEARN = 'Your coding is safe. To make the file again: pipeline topics --learn';

/** The day on which each comment was posted, by its id. The day tells it from a later comment with the same id. */
export type TaughtComments = Readonly<Record<string, string | null>>;

export interface StoredLearning extends Learned {
  /** Every comment whose words were learned from, by docket. */
  readonly taught: Readonly<Record<string, TaughtComments>>;
  /** The dockets that are known to be on the subject. */
  readonly dockets: readonly string[];
}

type Packed<Whole, Arrays extends keyof Whole> = Omit<Whole, Arrays> & Record<Arrays, string>;
type PackedClassifier = Packed<Classifier, 'starts' | 'labels' | 'weights'>;

interface Body extends Omit<StoredLearning, 'vocabulary' | 'topics' | 'positions'> {
  readonly vocabulary: { readonly passages: number; readonly hashes: string; readonly frequencies: string };
  readonly topics: PackedClassifier;
  readonly positions: PackedClassifier | null;
}

// Numbers are little-endian, as on every system that the package supports.
const pack = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');
const unpack = (text: string): ArrayBuffer => new Uint8Array(Buffer.from(text, 'base64')).buffer;

const packClassifier = (classifier: Classifier): PackedClassifier => ({
  ...classifier,
  starts: pack(classifier.starts),
  labels: pack(classifier.labels),
  weights: pack(classifier.weights),
});

const unpackClassifier = (packed: PackedClassifier): Classifier => ({
  ...packed,
  starts: new Int32Array(unpack(packed.starts)),
  labels: new Uint16Array(unpack(packed.labels)),
  weights: new Int8Array(unpack(packed.weights)),
});

const checksumOf = (body: object): string => createHash('sha256').update(JSON.stringify(body)).digest('hex');

export function formatLearned({ vocabulary, topics, positions, ...rest }: StoredLearning): string {
  const { passages, hashes, frequencies } = vocabulary;
  const body: Body = {
    ...rest,
    vocabulary: { passages, hashes: pack(hashes), frequencies: pack(frequencies) },
    topics: packClassifier(topics),
    positions: positions && packClassifier(positions),
  };
  return `${JSON.stringify({ version: LEARNED_VERSION, checksum: checksumOf(body), ...body })}\n`;
}

export type ParsedLearned =
  | { readonly kind: 'learned'; readonly learned: StoredLearning }
  | { readonly kind: 'newer'; readonly version: number }
  | { readonly kind: 'damaged' };

function jsonIn(bytes: Uint8Array): Record<string, unknown> {
  try {
    return { ...(JSON.parse(new TextDecoder().decode(bytes)) as object) };
  } catch {
    return {};
  }
}

export function parseLearned(bytes: Uint8Array): ParsedLearned {
  const { version, checksum, ...rest } = jsonIn(bytes);
  if (Number(version) > LEARNED_VERSION) return { kind: 'newer', version: Number(version) };
  if (checksum !== checksumOf(rest)) return { kind: 'damaged' };
  const { vocabulary, topics, positions, ...body } = rest as unknown as Body;
  const [hashes, frequencies] = [unpack(vocabulary.hashes), unpack(vocabulary.frequencies)];
  const learned = {
    ...body,
    vocabulary: new Vocabulary(vocabulary.passages, new Int32Array(hashes), new Int32Array(frequencies)),
    topics: unpackClassifier(topics),
    positions: positions && unpackClassifier(positions),
  };
  return { kind: 'learned', learned };
}
