// Finds elements, and tells a shortcut from typing.

export const all = <Found extends HTMLElement = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found[] => [...within.querySelectorAll<Found>(selector)];

export const one = <Found extends HTMLElement = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found | null => within.querySelector<Found>(selector);

export const around = <Found extends HTMLElement = HTMLElement>(
  { target }: Event,
  selector: string,
): Found | null => (target instanceof Element ? target.closest<Found>(selector) : null);

/** A key is a shortcut unless it goes to a field, to a dialog or to the browser. A closed dialog's field may still have the focus. */
export const isShortcut = (event: KeyboardEvent): boolean =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) &&
  !around(event, ':is(input, select, textarea):not(dialog *), dialog[open]');
