import type { JsonObject } from '@toolgate/contracts/json';
import { _, type CodeKeywordDefinition, type Options, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { schemaPattern, sizeOf, spend, withTimeLimit, type Pattern } from '@toolgate/expressions';
import { prepareSchema } from './schema-dialect';
import { useExactKeywords, withStandIns } from './schema-values';

type Ajv = Ajv2019 | Ajv2020;

const STEPS_PER_SUBSCHEMA = 4;
const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];

/** Ajv tells patterns apart by their text. */
function patternEngine(source: string): Pattern {
  return Object.assign(schemaPattern(source), { toString: () => source });
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  // Compiling the meta-schema would cost more than compiling the tool's own.
  meta: false,
  validateSchema: false,
  inlineRefs: false,
  ownProperties: true,
  code: { optimize: false, regExp: Object.assign(patternEngine, { code: 'patternEngine' }) },
  // As lenient as servers are: a time needs no zone, and an address need not be ASCII.
  formats: {
    date: formats.get('date'),
    time: formats.get('iso-time'),
    'date-time': formats.get('iso-date-time'),
    uuid: formats.get('uuid'),
    ipv4: formats.get('ipv4'),
    ipv6: formats.get('ipv6'),
    email: /^[^\s@]+@[^\s@]+$/,
    uri: /^[a-z][a-z\d+.-]*:/i,
  },
};

/** References that branch and meet again can take exponential time. */
function meterReferences(ajv: Ajv, onFollow: () => void): void {
  for (const keyword of REFERENCES) {
    const original = ajv.getKeyword(keyword) as CodeKeywordDefinition;
    ajv.removeKeyword(keyword).addKeyword({
      keyword,
      schemaType: 'string',
      before: 'type',
      code(context) {
        context.gen.code(_`${context.gen.scopeValue('func', { ref: onFollow })}()`);
        original.code(context);
      },
    });
  }
}

/** Gives Ajv's errors for arguments, none if they fit, or throws `OutOfTime`. */
export function compileValidator(
  inputSchema: JsonObject,
): (args: JsonObject) => ValidateFunction['errors'] {
  const { schema, subschemas, hasOldTuples, ignoreKeywordsWithRef } = prepareSchema(inputSchema);
  const options = { ...OPTIONS, ignoreKeywordsWithRef };
  let stepsPerPass = 0;
  // An instance keeps each schema and `$id` that it has seen, so every schema gets its own.
  const ajv = hasOldTuples ? new Ajv2019(options) : new Ajv2020(options);
  // Ajv throws at the sight of draft 4's `id`.
  ajv.removeKeyword('id');
  useExactKeywords(ajv);
  meterReferences(ajv, () => spend(stepsPerPass));
  const validate = ajv.compile(schema);

  return (args) => {
    stepsPerPass = sizeOf(args) * subschemas * STEPS_PER_SUBSCHEMA;
    const data = withStandIns(args);
    return withTimeLimit(stepsPerPass, () => validate(data)) ? undefined : validate.errors;
  };
}
