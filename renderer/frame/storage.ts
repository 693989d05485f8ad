// A frame with no origin is refused every kind of storage, by an error that ends the script that asks. These stand in,
// in memory, for as long as the page is on show.

function memoryStorage(): Storage {
  const items = new Map<string, string>();
  const members = {
    get length(): number {
      return items.size;
    },
    key: (index: number): string | null => [...items.keys()][index] ?? null,
    getItem: (key: unknown): string | null => items.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown): void => void items.set(String(key), String(value)),
    removeItem: (key: unknown): void => void items.delete(String(key)),
    clear: (): void => items.clear(),
  };
  // A storage's items are also its properties.
  return new Proxy(Object.create(Object.setPrototypeOf(members, Storage.prototype)), {
    get: (target, key) => (key in target ? target[key] : items.get(String(key))),
    set: (_, key, value) => Boolean(items.set(String(key), String(value))),
    has: (target, key) => key in target || items.has(String(key)),
    deleteProperty: (_, key) => items.delete(String(key)) || true,
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(String(key))
        ? { value: items.get(String(key)), enumerable: true, writable: true, configurable: true }
        : undefined,
  });
}

function memoryCookies(): PropertyDescriptor {
  const cookies = new Map<string, { pair: string; endsAt: number }>();
  return {
    configurable: true,
    get: () => [...cookies.values()].flatMap(({ pair, endsAt }) => (endsAt <= Date.now() ? [] : pair)).join('; '),
    set(cookie: unknown) {
      const text = String(cookie);
      const pair = text.split(';', 1).join().trim();
      const seconds = /;\s*max-age=(-?\d+)/i.exec(text)?.[1];
      const date = /;\s*expires=([^;]+)/i.exec(text)?.[1] ?? '';
      // With neither it is NaN, which never comes.
      const endsAt = seconds ? Date.now() + 1000 * Number(seconds) : Date.parse(date);
      cookies.set(pair.split('=', 1).join(), { pair, endsAt });
    },
  };
}

/** An object whose methods fail as they may in any browser: by rejecting their promise. */
function refusing(what: string, methods: string[]): EventTarget {
  const refuse = (): Promise<never> => Promise.reject(new DOMException(`A page has no ${what}.`, 'SecurityError'));
  return Object.assign(new EventTarget(), Object.fromEntries(methods.map((name) => [name, refuse])));
}

export function provideStorage(): void {
  const provide = (owner: object, name: string, value: unknown): void =>
    void Object.defineProperty(owner, name, { value, configurable: true, enumerable: true, writable: true });
  provide(window, 'localStorage', memoryStorage());
  provide(window, 'sessionStorage', memoryStorage());
  provide(window, 'caches', refusing('cache storage', ['open', 'match', 'has', 'keys', 'delete']));
  const workers = refusing('service worker', ['register', 'getRegistration', 'getRegistrations']);
  provide(navigator, 'serviceWorker', Object.assign(workers, { controller: null, ready: new Promise(() => {}) }));
  Object.defineProperty(Document.prototype, 'cookie', memoryCookies());
}
