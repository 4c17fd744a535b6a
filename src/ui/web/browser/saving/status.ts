// Says what became of an edit, on the screen and to a screen reader.

import { one } from '../dom/find.ts';

export function say(message: string): void {
  one('#status')!.textContent = message;
  one('#failure')!.textContent = '';
}

/** An open dialog hides the bar from a screen reader, so the dialog has a place of its own for a failure. */
export function sayFailure(lead: string, error: unknown): void {
  say('');
  (one('dialog[open] [role=alert]') ?? one('#failure')!).textContent =
    `${lead} ${(error as Error).message}`.trim();
}
