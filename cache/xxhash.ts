// The xxhash library, ready to call. Its `await` cannot be part of the command line's script, so it has a file of its own.

import xxhash from 'xxhash-wasm';

export const xx = await xxhash();
