// Controls, direction marks, line separators, and whatever else is drawn as nothing.
const UNSEEN = /([^\P{C}\n]|[\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/gu;

const escapeUnit = (unit: string): string =>
  `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Escapes, in JSON's way, each character that could steer a display or hide from its reader. */
export function escapeUnseen(text: string): string {
  return text.replace(UNSEEN, (character) => character.split('').map(escapeUnit).join(''));
}

/** Plain text at the even places, and one such character at each odd place. */
export function splitAtUnseen(text: string): string[] {
  return text.split(UNSEEN);
}
