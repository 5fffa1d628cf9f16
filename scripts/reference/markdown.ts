export const code = (text: string): string => `\`${text}\``;

/** A bar would end the cell, and outside code `<` would open a tag. */
function cell(text: string): string {
  return text
    .replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match))
    .replaceAll('|', '\\|');
}

export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n');
}

export function page(title: string, blocks: string[]): string {
  const notice = '<!-- Written by `npm run reference`. Change the schemas, not this file. -->';
  return `${[notice, `# ${title}`, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}
