import leven from 'leven';
import { fieldsOf, type Shape } from '../schema-shape';

const MAX_COMPARED_LENGTH = 64;

const bare = (key: string): string => key.toLowerCase().replace(/[_\s-]/g, '');

/** The known key that an unknown one was probably meant to be. */
export function nearMiss(key: string, known: string[]): string | undefined {
  const typed = bare(key.slice(0, MAX_COMPARED_LENGTH));
  const [nearest] = known
    .map((name) => ({ name, distance: leven(typed, bare(name)) }))
    .sort((left, right) => left.distance - right.distance);
  return nearest && nearest.distance <= (typed.length > 3 ? 2 : 1) ? nearest.name : undefined;
}

/** The key whose value says which of a union's variants is meant, such as `kind`. */
export function tagOf(union: Shape): string | undefined {
  const [tag] =
    [...fieldsOf(union)].find(([, field]) => field.required && field.kind === 'choice') ?? [];
  return tag;
}

/** The key that a variant without a tag is known by, such as `command` or `url`. */
export function leadingKey(variant: Shape): string {
  const [key = ''] = [...fieldsOf(variant)].find(([, field]) => field.required) ?? [];
  return key;
}
