// The games that the browser keeps. Each has a key of its own, so that tabs don't undo each other.
//
// An entry has an `id`, the `game` as it would be saved, the `settings`, the `seed` that varies the
// engine's play, the `rules` that the server was started with, and the `time` and the server's
// `launch` of its last change.

/** Gives undefined if the browser refuses, as it does when storage is full or turned off. */
function ifAllowed(access) {
  try {
    return access();
  } catch {
    return undefined;
  }
}

const storedKeys = () => ifAllowed(() => Object.keys(localStorage)) ?? [];
const stored = (key) => ifAllowed(() => JSON.parse(localStorage.getItem(key)));
const randomSeed = () => Math.floor(Math.random() * 2 ** 32);

const library = {
  prefix: `games/${data.game}/`,
  /** The entries that the browser refused, by id. They last as long as the page. */
  refused: new Map(),

  get(id) {
    return this.refused.get(id) ?? stored(this.prefix + id);
  },

  /** The one that was changed last comes first. */
  all() {
    const keys = storedKeys().filter((key) => key.startsWith(this.prefix));
    const ids = new Set([...keys.map((key) => key.slice(this.prefix.length)), ...this.refused.keys()]);
    return [...ids].flatMap((id) => this.get(id) ?? []).sort((a, b) => b.time - a.time);
  },

  put(entry) {
    try {
      localStorage.setItem(this.prefix + entry.id, JSON.stringify(entry));
      this.refused.delete(entry.id);
    } catch {
      this.refused.set(entry.id, entry);
    }
    return entry;
  },

  add(fields) {
    return this.put({ id: crypto.randomUUID(), seed: randomSeed(), rules: data.rules, ...stamp(), ...fields });
  },

  /** `change` gives the new fields. It gets the stored entry, which another tab may have changed. */
  update(entry, change) {
    const latest = this.get(entry.id) ?? entry;
    return this.put({ ...latest, ...change(latest), ...stamp() });
  },

  delete(id) {
    this.refused.delete(id);
    ifAllowed(() => localStorage.removeItem(this.prefix + id));
  },

  /** Calls `hear` with each entry that another tab changes. */
  listen(hear) {
    addEventListener("storage", ({ key, newValue }) => {
      const entry = newValue && key.startsWith(this.prefix) && stored(key);
      if (entry) hear(entry);
    });
  },

  /** The id of the game that this tab showed last. */
  get tab() {
    return ifAllowed(() => sessionStorage.getItem(this.prefix));
  },

  set tab(id) {
    ifAllowed(() => sessionStorage.setItem(this.prefix, id));
  },

  /** Earlier versions kept a game and the one before it, under a list that began with the opening. */
  migrate() {
    const now = Date.now();
    for (const key of storedKeys().filter((key) => ifAllowed(() => JSON.parse(key)[0].game) === data.game)) {
      const add = (old, age) => old && this.add({ ...old, time: now - age, launch: null });
      stored(key)?.forEach(add);
      if (this.refused.size === 0) localStorage.removeItem(key);
    }
  },
};

const stamp = () => ({ time: Date.now(), launch: data.launch });
