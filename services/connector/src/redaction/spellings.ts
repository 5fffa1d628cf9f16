export function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function inForm(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}

/** The ways in which a server may echo a secret. Its text is often JSON itself, or a link. */
export function spellingsOf(secret: string): string[] {
  return [
    secret,
    inJson(secret),
    inJson(secret).replaceAll('/', '\\/'),
    encodeURIComponent(Buffer.from(secret).toString()),
    inForm(secret),
  ];
}

export function asLiteral(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
