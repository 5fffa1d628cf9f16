/** What copying and pasting leaves in a file, and its parser reports as something else. */
const SLIPS: [RegExp, string][] = [
  [/\u00a0/, 'There is a non-breaking space here or just above. Type a plain one'],
  [/^```/m, 'Remove the ``` lines around it'],
  [/^\s*\/\//m, 'A comment cannot start with "//". Remove it, or use "#"'],
];

/** Advice for a syntax fault, if its line or the one above, counted from 1, shows a known slip. */
export function slipNear(lines: string[], line: number): string | undefined {
  const text = lines.slice(Math.max(line - 2, 0), line).join('\n');
  return SLIPS.find(([sign]) => sign.test(text))?.[1];
}
