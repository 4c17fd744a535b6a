// Sends edits with the key that allows them. `edits/keys.ts` says why the key is kept as it is.

import { stored } from '../dom/stored.ts';

const key = stored('localStorage', 'key', '');

/** Throws an Error whose message is fit to show. */
export async function post<Answer>(name: string, fields: object): Promise<Answer> {
  const response = await fetch(`/edits/${name}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${key.get()}` },
    body: JSON.stringify(fields),
  }).catch(() => {
    throw new Error('The server does not answer. Check that "pipeline serve" is still running.');
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

/** Trades the address's invitation for the key, unless the key is held. Throws if this browser cannot edit. */
export async function unlock(): Promise<void> {
  const invitation = /^#invitation=(.+)/.exec(location.hash)?.[1];
  if (invitation) history.replaceState(history.state, '', location.pathname + location.search);
  const answer = await post<{ key?: string }>('unlock', { invitation });
  if (answer.key) key.set(answer.key);
}
