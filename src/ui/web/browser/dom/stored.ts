// A value in the browser's storage. If the browser refuses the storage, the value lasts until the view is left.

export interface Stored<Value> {
  get(): Value;
  set(value: Value): void;
}

export function stored<Value>(
  storage: 'localStorage' | 'sessionStorage',
  name: string,
  initial: Value,
): Stored<Value> {
  let held = initial;
  return {
    get() {
      try {
        return (JSON.parse(window[storage].getItem(name) ?? 'null') as Value | null) ?? held;
      } catch {
        return held;
      }
    },
    set(value) {
      held = value;
      try {
        window[storage].setItem(name, JSON.stringify(value));
      } catch {}
    },
  };
}
