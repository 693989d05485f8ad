/** Reads a table by a key from outside. Plain indexing would take "constructor" for an entry, and give a function. */
export function lookUp<Value>(table: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
