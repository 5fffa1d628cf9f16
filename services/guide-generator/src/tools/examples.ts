import type { ToolInput } from '@toolgate/contracts/guide-generator';
import { asJsonObject, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { candidatesFor, requiredOf, resolve } from './candidates';

const MAX_INPUTS_WITH_EXAMPLES = 100;
const MAX_EXAMPLE_LENGTH = 1000;

/** Says of each example whether the tool would take it. A partial one may lack required inputs. */
export type Vet = (examples: JsonObject[], arePartial: boolean) => Promise<boolean[]>;

function describeInput(name: string, schema: JsonObject, required: boolean): ToolInput {
  const types = [schema.type].flat().filter((type) => typeof type === 'string');
  const meaning = [schema.description, schema.title].find((text) => typeof text === 'string');
  return { name, type: types.join(' or ') || undefined, required, meaning };
}

/** A schema's inputs, with an example of each and of a whole call, wherever a valid one is found. */
export async function explainInputs(
  root: JsonObject,
  vet: Vet,
): Promise<{ inputs: ToolInput[]; example?: JsonObject }> {
  const schema = resolve(root, root);
  const required = new Set(requiredOf(schema));
  const properties = Object.entries(asJsonObject(schema.properties)).sort(
    ([left], [right]) => Number(required.has(right)) - Number(required.has(left)),
  );
  const trials = properties.slice(0, MAX_INPUTS_WITH_EXAMPLES).flatMap(([name, property]) =>
    candidatesFor(property, root)
      .filter((value) => stringifyExact(value).length <= MAX_EXAMPLE_LENGTH)
      .map((value): [string, unknown] => [name, value]),
  );
  const fit = await vet(
    trials.map((trial) => Object.fromEntries([trial])),
    true,
  );
  // Reversed, so that each input's first fitting value is the one that stays.
  const values = new Map(trials.filter((_, index) => fit[index]).reverse());

  const inputs = properties.map(([name, property]) => ({
    ...describeInput(name, resolve(property, root), required.has(name)),
    example: values.get(name),
  }));
  const whole = Object.fromEntries(
    [...required].filter((name) => values.has(name)).map((name) => [name, values.get(name)]),
  );
  const [isValid] = await vet([whole], false);
  return { inputs, example: isValid ? whole : undefined };
}
