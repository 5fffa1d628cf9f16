import {
  isJsonObject,
  parseExact,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import type { ReactNode } from 'react';
import { formError } from '../../api/client';
import { Select, TextArea, TextField, Untrusted, type Option, type Values } from '../../ui';

const MOST_FIELDS = 40;

function propertiesOf(schema: JsonObject): [name: string, schema: JsonObject][] {
  const all = Object.entries(isJsonObject(schema.properties) ? schema.properties : {});
  if (all.length > MOST_FIELDS) return [];
  return all.map(([name, property]) => [name, isJsonObject(property) ? property : {}]);
}

function choicesOf({ type, enum: listed }: JsonObject): Option[] | undefined {
  const choices = type === 'boolean' ? [true, false] : listed;
  if (!Array.isArray(choices)) return undefined;
  return choices.map((choice) => [
    stringifyExact(choice),
    typeof choice === 'string' ? choice : stringifyExact(choice),
  ]);
}

/** Every other field holds JSON. */
const isPlainText = (schema: JsonObject): boolean => schema.type === 'string' && !choicesOf(schema);

/** A field for each of a tool's arguments, or one for them all where its schema lists none. */
export function ArgumentFields({ schema }: { schema: JsonObject }): ReactNode {
  const properties = propertiesOf(schema);
  if (properties.length === 0)
    return (
      <TextArea
        label="Arguments"
        name="arguments"
        code
        placeholder="{}"
        hint="A JSON object, if it takes any."
      />
    );
  return properties.map(([argument, property], index) => {
    const isRequired = Array.isArray(schema.required) && schema.required.includes(argument);
    const field = {
      name: `argument.${index}`,
      label: isRequired ? argument : `${argument} (optional)`,
      hint: typeof property.description === 'string' && <Untrusted text={property.description} />,
    };
    const choices = choicesOf(property);
    if (choices)
      return <Select key={argument} {...field} options={[['', 'Not given'], ...choices]} />;
    if (isPlainText(property)) return <TextField key={argument} {...field} />;
    if (property.type === 'number' || property.type === 'integer')
      return <TextField key={argument} {...field} inputMode="decimal" />;
    return <TextArea key={argument} {...field} code rows={2} placeholder="JSON" />;
  });
}

function jsonOf(argument: string, text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    throw formError(`${argument} is not a number or valid JSON.`);
  }
}

export function argumentsIn(values: Values, schema: JsonObject): JsonObject {
  const properties = propertiesOf(schema);
  if (properties.length === 0) return values.json('arguments');
  return Object.fromEntries(
    properties.flatMap(([argument, property], index) => {
      const text = values.raw(`argument.${index}`);
      if (text === '') return [];
      return [[argument, isPlainText(property) ? text : jsonOf(argument, text)]];
    }),
  );
}
