// Keeps a tab's drafts through a reload. Attachments outgrow sessionStorage, so they are in IndexedDB.

// A closed tab cannot delete its attachments, so another does once they are this old.
const ABANDONED_MILLISECONDS = 7 * 24 * 3600 * 1000;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("granule");
opening.onupgradeneeded = () => opening.result.createObjectStore("attachments");
const database = settled(opening);
const openStore = async () => (await database).transaction("attachments", "readwrite").objectStore("attachments");

// The key of each attachment that is stored. A key starts with its time.
let keys = new Map();

/** `drafts` is a list of objects, each with a list `attached`. */
export async function storeDrafts(drafts) {
  const before = keys;
  const items = drafts.flatMap(({ attached }) => attached);
  keys = new Map(items.map((item) => [item, before.get(item) ?? [Date.now(), Math.random()]]));
  const light = drafts.map((draft) => ({ ...draft, attached: draft.attached.map((item) => keys.get(item)) }));
  sessionStorage.setItem("drafts", JSON.stringify(light));

  const added = [...keys].filter(([item]) => !before.has(item));
  const removed = [...before].filter(([item]) => !keys.has(item));
  if (!added.length && !removed.length) return;
  const store = await openStore();
  for (const [, key] of removed) store.delete(key);
  const writes = added.map(([item, key]) => settled(store.put(item, key)));
  store.transaction.commit();
  await Promise.all(writes);
}

export async function storedDrafts() {
  const drafts = JSON.parse(sessionStorage.getItem("drafts")) ?? [];
  const store = await openStore();
  const own = drafts.flatMap(({ attached }) => attached);
  const items = new Map(await Promise.all(own.map(async (key) => [key, await settled(store.get(key))])));
  const old = await settled(store.getAllKeys(IDBKeyRange.upperBound([Date.now() - ABANDONED_MILLISECONDS])));
  for (const key of old) if (!own.some((it) => indexedDB.cmp(it, key) === 0)) store.delete(key);
  for (const [key, item] of items) if (item) keys.set(item, key);
  return drafts.map((draft) => ({ ...draft, attached: draft.attached.map((key) => items.get(key)).filter(Boolean) }));
}
