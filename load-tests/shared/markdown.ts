export const whole = (value: number): string => Math.round(value).toLocaleString('en');

/** The first row is the heading. */
export function table([heading = [], ...rows]: string[][]): string {
  return [heading, heading.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
