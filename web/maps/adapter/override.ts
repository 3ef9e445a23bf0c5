/** Replaces methods of one object, where a listing of its own members does not show them. */
export function override<Owner extends object>(owner: Owner, methods: Partial<Owner>): void {
  for (const [name, value] of Object.entries(methods))
    Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}
