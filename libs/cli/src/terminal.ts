import { escapeUnseen as visible } from '@toolgate/wording';

export { visible };

/** Visible and on one line, so that a value cannot pose as another row. */
export function oneLine(text: string): string {
  return visible(text).replaceAll('\n', '\\n');
}

export function print(text: string): void {
  console.log(visible(text));
}

/** For what is not a command's result. */
export function tell(text: string): void {
  console.error(visible(text));
}
