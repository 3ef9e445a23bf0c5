/** Web storage. Where it is blocked, what would be kept there lasts as long as the page. */
export function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
