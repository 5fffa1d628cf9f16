import { InvalidArgumentError } from 'commander';

/** Reads an option's value as names with commas between them. */
export function listOf<Name extends string>(choices: readonly Name[]): (text: string) => Name[] {
  return (text) => {
    const names = text.split(',') as Name[];
    if (names.every((name) => choices.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  };
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export const pattern = (text: string): RegExp => new RegExp(text);
