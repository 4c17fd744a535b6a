// Remembers which hits were opened, and puts the view back as it was after the browser's Back.

import { all, around, one } from '../dom/find.ts';

function markReadHits(): void {
  try {
    const reading = one('[data-reading]')?.dataset.reading;
    if (reading) sessionStorage.setItem(reading, 'read');
    for (const hit of all('[data-hit]'))
      hit.closest('li')!.classList.toggle('read', hit.dataset.hit! in sessionStorage);
  } catch {
    // A browser may refuse the storage.
  }
}

export function rememberVisits(): void {
  addEventListener('click', (event) => {
    const followed = all('main a').indexOf(around(event, 'a')!);
    if (followed >= 0) history.replaceState({ followed }, '');
  });

  // After Back, the forms show the search that is on the page, and the link that was followed has the focus.
  addEventListener('pageshow', ({ persisted }) => {
    markReadHits();
    const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (!persisted && navigation?.type !== 'back_forward') return;
    for (const form of document.forms) form.reset();
    const { followed = -1 } = (history.state ?? {}) as { followed?: number };
    all('main a')[followed]?.focus({ preventScroll: true });
  });
}
