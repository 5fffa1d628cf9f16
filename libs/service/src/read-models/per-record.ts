/** Works something out once for each record. It is forgotten when the record is replaced. */
export function perRecord<Key extends object, Value, Context = void>(
  make: (key: Key, context: Context) => Value,
): (key: Key, context: Context) => Value {
  const made = new WeakMap<Key, Value>();
  return (key, context) => {
    let value = made.get(key);
    if (value === undefined) {
      value = make(key, context);
      made.set(key, value);
    }
    return value;
  };
}
