const MAX_NAME_LENGTH = 60;

/** Line breaks, control characters, and marks that hide or reorder text. */
const BREAKS_AND_CONTROLS = /[\s\p{Cc}\p{Cf}]+/gu;
const LINE_BREAK = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/;

export function oneLine(text: string): string {
  return text.replace(BREAKS_AND_CONTROLS, ' ').trim();
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

export function shortName(name: string): string {
  return clip(oneLine(name), MAX_NAME_LENGTH);
}

/** Somebody else's words within a sentence. They can end neither the quotation nor the line. */
export function quote(text: string): string {
  return `"${oneLine(text).replace(/["`]/g, "'")}"`;
}

/** The same for Markdown, where they must not become a link, an image or HTML either. */
export function literal(text: string): string {
  return `\`${quote(text)}\``;
}

/** Somebody else's lines. None of them can close the block, or start a line of the page. */
export function quotedBlock(text: string): string {
  const lines = text.split(LINE_BREAK).map((line) => `> ${oneLine(line)}`);
  return ['```text', ...lines, '```'].join('\n');
}
