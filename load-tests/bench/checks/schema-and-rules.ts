import type { JsonObject } from '@toolgate/contracts/json';
import { compileArgumentCheck, compileRule } from '@toolgate/policy/internals';
import { medianMs, show } from './timing';

const ARGS = { order: 'A-1042', body: { discount: 25, tags: ['spring', 'loyal'] } };

function schemaWith(order: JsonObject): JsonObject {
  const tags = { type: 'array', items: { type: 'string' } };
  const body = { type: 'object', properties: { discount: { type: 'number', minimum: 0 }, tags } };
  return { type: 'object', properties: { order, body }, required: ['order'] };
}

function benchmarkSchema(name: string, order: JsonObject, runs: number): void {
  const check = compileArgumentCheck(schemaWith(order));
  if (check(ARGS) !== undefined) throw new Error(`The arguments do not fit: ${name}`);
  show(name, 1000 * medianMs(runs, () => check(ARGS)), 'µs');
}

function benchmarkRule(name: string, when: string): void {
  const rule = compileRule(when);
  const input = { args: ARGS, agent: { id: 'scribe', level: 4 }, person: null };
  if (!rule(input)) throw new Error(`The rule does not hold: ${when}`);
  show(name, 1000 * medianMs(20_000, () => rule(input)), 'µs');
}

export function benchmarkSchemaAndRules(): void {
  console.log('Schemas, small arguments');
  benchmarkSchema('types and bounds', { type: 'string' }, 20_000);
  benchmarkSchema('with a pattern', { type: 'string', pattern: '^[A-Z]-\\d+$' }, 20_000);
  benchmarkSchema('with a lookahead', { type: 'string', pattern: '^(?!-)[\\w-]+$' }, 200);
  let serial = 0;
  const compile = (): unknown =>
    compileArgumentCheck(schemaWith({ maxLength: (serial += 1) }))(ARGS);
  show('compiling one and first use', medianMs(200, compile), 'ms');

  console.log('Rules, small arguments');
  benchmarkRule('a comparison', 'args.body.discount > 20');
  benchmarkRule('a loop', 'args.body.tags.exists(tag, tag == "loyal")');
  benchmarkRule('a pattern', 'args.order.matches("^A-")');
}
