/** What copying and pasting leaves in a file, and its parser reports as something else. */
const STRAY_LINES: [RegExp, string][] = [
  [/^```/, 'Remove the ``` lines around it'],
  [/^\s*\/\//, 'A comment cannot start with "//". Remove it, or use "#"'],
];

/** Advice for a syntax fault at a line, counted from 1, if a known typo may have caused it. */
export function typoAdviceNear(lines: string[], line: number): string | undefined {
  const near = lines.slice(Math.max(line - 2, 0), line);
  if (near.some((text) => text.includes('\u00a0'))) {
    return 'There is a non-breaking space here or just above. Type a plain one';
  }
  // A stray first line can pass for text, so that the fault shows only far below it.
  const suspects = [...lines.slice(0, 1), ...near];
  return STRAY_LINES.find(([sign]) => suspects.some((text) => sign.test(text)))?.[1];
}
