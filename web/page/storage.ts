import { effect, type Signal, signal } from "@preact/signals";

const PREFIX = "battlesim.";

function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * A value that survives a reload. One that fails `isSound` gives way to `fresh`. Where storage is
 * blocked or full, the page works on without it.
 */
export function stored<Value>(
  name: string,
  fresh: Value,
  isSound: (found: Value) => boolean = (found) => typeof found === typeof fresh,
): Signal<Value> {
  const key = PREFIX + name;
  const found = read(key) as Value | null;
  const value = signal(found !== null && isSound(found) ? found : fresh);
  effect(() => {
    const text = JSON.stringify(value.value);
    try {
      localStorage.setItem(key, text);
    } catch {}
  });
  return value;
}

/** As `stored`, for a record that every tab adds to, so that none writes back a stale one. */
export function shared<Value>(name: string, fresh: Value, isSound: (found: Value) => boolean) {
  const value = stored(name, fresh, isSound);
  addEventListener("storage", ({ key }) => {
    const found = key === PREFIX + name ? (read(key) as Value | null) : null;
    if (found !== null && isSound(found)) value.value = found;
  });
  return value;
}
