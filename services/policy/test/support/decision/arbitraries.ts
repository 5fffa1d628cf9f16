import type { CallRequest } from '@toolgate/contracts/calls';
import type { Rule } from '@toolgate/contracts/policy';
import fc from 'fast-check';
import { TOOL_NAMES } from '../in-memory';
import { World } from '../world';

/** Usually the first, or nearly every world would refuse everything. */
function mostly(usual: unknown, ...others: unknown[]) {
  return fc.oneof(
    { arbitrary: fc.constant(usual), weight: 6 },
    { arbitrary: fc.constantFrom(...others), weight: 1 },
  );
}

const withoutGaps = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

export const RULES: Rule[] = [
  { when: 'has(args.text)', mode: 'needs_approval' },
  { when: '!has(args.text)', mode: 'blocked' },
  { when: 'args.text == "Hello"', mode: 'needs_approval' },
];

const scope = {
  agents: mostly(undefined, ['aide'], ['rival'], ['aide', 'rival']),
  people: mostly(undefined, ['member'], ['clerk'], ['owner', 'temp']),
};

const entry = fc.record({
  ...scope,
  enabled: mostly(undefined, true, false),
  settings_only: mostly(undefined, true),
  available: mostly(undefined, true, false),
  mode: mostly(undefined, 'allow', 'needs_approval', 'blocked'),
  permission: mostly(undefined, 'read', 'write'),
  risks: mostly(undefined, [], ['money']),
  rules: mostly(undefined, ...RULES.map((rule) => [rule])),
});

export const anyWorld = fc
  .record({
    workspace: fc.record({
      email: fc.record({ hold: fc.boolean(), paused_kinds: mostly([], ['general']) }),
      plan: fc.constantFrom('free', 'growing'),
    }),
    agent: fc.record({
      level: fc.integer({ min: 1, max: 5 }),
      acts_for: fc.constantFrom([], ['clerk'], ['boss', 'clerk', 'temp']),
      team: mostly(undefined, 'desk'),
      scoped: fc.constantFrom(false, false, true),
      tools: fc.subarray(TOOL_NAMES.map((name) => `notes__${name}`)),
    }),
    teams: fc
      .subarray(TOOL_NAMES, { maxLength: 1 })
      .map((tools) => [{ id: 'desk', needs: [{ connection: 'notes', tools }] }]),
    connection: fc.record({
      ...scope,
      allow_personal_data: fc.boolean(),
      requires: mostly([], ['crm']),
      tools: fc.record(Object.fromEntries(['*', ...TOOL_NAMES].map((name) => [name, entry])), {
        requiredKeys: ['*'],
      }),
    }),
  })
  .map((world) => World.parse(withoutGaps(world)));

/** Every tool, with good, missing and personal arguments, for nobody and for a person. */
export const PROBES: CallRequest[] = TOOL_NAMES.flatMap((name) =>
  [{ text: 'Hello' }, {}, { text: 'ana@example.com' }].flatMap((args) =>
    [undefined, 'clerk'].map((on_behalf_of) => ({
      tool: `notes__${name}`,
      arguments: args,
      on_behalf_of,
    })),
  ),
);
