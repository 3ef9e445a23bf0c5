/** Keeps the values that were asked for last. A promise that fails is made anew next time. */
export function recent<Value>(most = Infinity): (key: string, make: () => Value) => Value {
  const values = new Map<string, Value>();
  return (key, make) => {
    const value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    if (value instanceof Promise) value.catch(() => values.delete(key));
    const [oldest = ""] = values.keys();
    if (values.size > most) values.delete(oldest);
    return value;
  };
}
