export type Query = Record<string, string | number | boolean | string[] | undefined>;

/** Lists are joined by commas. A space is `%20`: SAP and OAuth 1.0a signers take `+` as it stands. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && String(value) !== '')
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length === 0 ? path : `${path}?${pairs.join('&')}`;
}
