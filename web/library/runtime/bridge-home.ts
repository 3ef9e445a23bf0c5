/** Where the bridge is mounted, unless the app says otherwise. */
export const bridgeHome = (): string =>
  // The code is in one of the bridge's scripts, or in a chunk that they share.
  SERVED_BY_BRIDGE ? import.meta.url.replace(/(chunks\/)?[^/]*$/, "") : "/tabwire";
