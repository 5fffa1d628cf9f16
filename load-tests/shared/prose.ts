const SENTENCE = 'The order of 12 May shipped late, so "Northwind" asks for a credit note. ';

/** ASCII text that gives the scan for personal data and JSON's escaping something to do. */
export function prose(characters: number): string {
  return SENTENCE.repeat(Math.ceil(characters / SENTENCE.length)).slice(0, characters);
}
