import { toVariableName } from '@toolgate/contracts/config';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';

/** Gives each withheld secret a variable of its own, and escapes text that only looks like one. */
export function nameVariables(
  delimiter: string,
  sections: JsonObject,
): { config: JsonObject; variables: string[] } {
  const names = new Set<string>();
  const withheld = new RegExp(`${delimiter}(.*?)${delimiter}`, 'gs');

  function variableFor(place: string): string {
    const plain = toVariableName(place);
    let name = plain;
    for (let count = 2; names.has(name); count += 1) name = `${plain}_${count}`;
    names.add(name);
    return `\${${name}}`;
  }

  function write(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(write);
    if (isJsonObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, write(each)]));
    }
    if (typeof value !== 'string') return value;
    const escaped = value.replaceAll('${', () => '$${');
    return escaped.replaceAll(withheld, (_, place: string) => variableFor(place));
  }

  return { config: write(sections) as JsonObject, variables: [...names] };
}
