"""All that a browser stores for an address, to and from JSON."""

_DUMP = """async () => {
  const done = (request) => new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
  const plain = async (value) => value instanceof Blob
    ? { blob: new Uint8Array(await value.arrayBuffer()).toBase64(), type: value.type }
    : { value };
  const databases = [];
  for (const { name, version } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    const stores = [];
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name);
      if (store.indexNames.length > 0) throw new Error("Indexes are not recorded yet.");
      const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
      const records = keys.map(async (key, at) => ({ key, ...(await plain(values[at])) }));
      stores.push({ name, keyPath: store.keyPath, records: await Promise.all(records) });
    }
    database.close();
    databases.push({ name, version, stores });
  }
  const all = { databases, localStorage, sessionStorage };
  return JSON.stringify(all, (_, it) => {
    if (it instanceof Blob) throw new Error("A Blob inside a record is not recorded yet.");
    return it;
  }, 1);
}"""

_LOAD = """async (text) => {
  const stored = JSON.parse(text);
  Object.assign(localStorage, stored.localStorage);
  Object.assign(sessionStorage, stored.sessionStorage);
  for (const { name, version, stores } of stored.databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, records } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath });
        for (const { key, value, blob, type } of records) {
          const bytes = blob && Uint8Array.from(atob(blob), (one) => one.charCodeAt(0));
          store.put(value ?? new Blob([bytes], { type }), keyPath ? undefined : key);
        }
      }
    };
    await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
    opening.result.close();
  }
}"""


# A key is stored under its provider's address, and the scripted one has a new port each time.
_PROVIDER = "http://provider.invalid/v1"


def dump(page, provider):
    return page.evaluate(_DUMP).replace(provider.url, _PROVIDER)


def load(page, blank, text, provider):
    """`blank` is a page of that origin on which no script runs."""
    page.goto(blank)
    page.evaluate(_LOAD, text.replace(_PROVIDER, provider.url))
