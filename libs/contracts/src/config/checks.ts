import { Role } from '../primitives/callers';
import type { ConfigInput } from './config';

type Path = (string | number)[];

/** A message never quotes a value, which might be a secret. */
export interface ConfigFault {
  path: Path;
  message: string;
}

/** A value, with its place in the configuration. */
interface Mention {
  path: Path;
  value: string | undefined;
}

function fieldOfEach<Field extends string>(
  path: Path,
  entries: Partial<Record<NoInfer<Field>, string>>[] | undefined,
  field: Field,
): Mention[] {
  return (entries ?? []).map((entry, index) => ({
    path: [...path, index, field],
    value: entry[field],
  }));
}

function itemsOf(path: Path, values: string[] = []): Mention[] {
  return values.map((value, index) => ({ path: [...path, index], value }));
}

function repeats(mentions: Mention[], what: string): ConfigFault[] {
  const firsts = new Map<string, Path>();
  return mentions.flatMap(({ path, value }) => {
    if (value === undefined) return [];
    const first = firsts.get(value);
    if (!first) firsts.set(value, path);
    const other = first && `${first.slice(0, -2).join('.')}[${first.at(-2)}]`;
    return other ? [{ path, message: `${other} has the same ${what}. Each needs its own` }] : [];
  });
}

function unknownAmong(mentions: Mention[], known: string[], message: string): ConfigFault[] {
  const names = new Set(known);
  return mentions
    .filter(({ value }) => value !== undefined && !names.has(value))
    .map(({ path }) => ({ path, message }));
}

const idsOf = (entries: { id: string }[] = []): string[] => entries.map(({ id }) => id);

function duplicates(config: ConfigInput): ConfigFault[] {
  const lists = [
    'people',
    'agents',
    'teams',
    'connections',
    'notifications',
    'workflows',
    'triggers',
  ] as const;
  const ids = [
    ...lists.map((name) => fieldOfEach([name], config[name], 'id')),
    fieldOfEach(['monid', 'endpoints'], config.monid?.endpoints, 'id'),
    fieldOfEach(['offers', 'plans'], config.offers?.plans, 'id'),
    fieldOfEach(['offers', 'modules'], config.offers?.modules, 'id'),
  ];
  const secrets = [
    ...fieldOfEach(['people'], config.people, 'token'),
    ...fieldOfEach(['agents'], config.agents, 'key'),
  ];
  return [
    ...ids.flatMap((list) => repeats(list, 'id')),
    ...repeats(secrets, 'key or token'),
    ...repeats(fieldOfEach(['secrets'], config.secrets, 'name'), 'name'),
  ];
}

function roleFaults({ people = [] }: ConfigInput): ConfigFault[] {
  // Lists such as `approvers` mix ids and roles, so this person would pass for the role.
  const posing = people.flatMap(({ id, role = 'member' }, index) => {
    if (!Role.safeParse(id).success || id === role) return [];
    const message = 'This id is the name of a role. Give the person that role, or another id';
    return [{ path: ['people', index, 'id'], message }];
  });
  if (people.some(({ role }) => role === 'owner')) return posing;
  return [...posing, { path: ['people'], message: 'At least one person needs "role: owner"' }];
}

/** Everything that the connections and their tools list under one of `fields`. */
function scopeMentions(
  { connections = [] }: ConfigInput,
  fields: ('agents' | 'people' | 'approvers')[],
): Mention[] {
  type Scope = Partial<Record<(typeof fields)[number], string[]>>;
  const listedIn = (path: Path, scope: Scope): Mention[] =>
    fields.flatMap((field) => itemsOf([...path, field], scope[field]));

  return connections.flatMap((connection, index) => [
    ...listedIn(['connections', index], connection),
    ...Object.entries(connection.tools ?? {}).flatMap(([name, setting]) =>
      listedIn(['connections', index, 'tools', name], setting),
    ),
  ]);
}

function paidAgents({ monid }: ConfigInput): Mention[] {
  const given = (monid?.endpoints ?? []).flatMap(({ agents }, index) =>
    itemsOf(['monid', 'endpoints', index, 'agents'], agents),
  );
  const budgeted = Object.keys(monid?.agent_budgets_usd ?? {}).map((value) => ({
    path: ['monid', 'agent_budgets_usd', value],
    value,
  }));
  return [...given, ...budgeted];
}

function runnerFaults(config: ConfigInput, section: 'workflows' | 'triggers'): ConfigFault[] {
  const entries: { agent?: string; on_behalf_of?: string; workflow?: string }[] =
    config[section] ?? [];
  return entries.flatMap(({ agent: named, on_behalf_of: person, workflow }, index) => {
    // What a trigger takes from its workflow unchanged is checked there.
    if (named === undefined && person === undefined) return [];
    const id = named ?? config.workflows?.find((each) => each.id === workflow)?.agent;
    const at = (field: string, message: string): ConfigFault[] => [
      { path: [section, index, field], message },
    ];
    const agent = config.agents?.find((each) => each.id === id);
    if (agent === undefined) return at('agent', 'No agent in this configuration has this id');
    const { acts_for = [] } = agent;
    const fits = person === undefined ? acts_for.length <= 1 : acts_for.includes(person);
    return fits ? [] : at('on_behalf_of', 'Name one of the people in the agent’s "acts_for"');
  });
}

function danglingNames(config: ConfigInput): ConfigFault[] {
  const { people, agents = [], teams } = config;
  const actsFor = agents.flatMap((agent, index) =>
    itemsOf(['agents', index, 'acts_for'], agent.acts_for),
  );
  const lacks = (what: string): string => `No ${what} in this configuration has this id`;
  return [
    ...unknownAmong(paidAgents(config), idsOf(agents), lacks('agent')),
    ...runnerFaults(config, 'workflows'),
    ...runnerFaults(config, 'triggers'),
    ...unknownAmong(
      fieldOfEach(['triggers'], config.triggers, 'workflow'),
      idsOf(config.workflows),
      lacks('workflow'),
    ),
    ...unknownAmong(actsFor, idsOf(people), lacks('person')),
    ...unknownAmong(fieldOfEach(['agents'], agents, 'team'), idsOf(teams), lacks('team')),
    ...unknownAmong(scopeMentions(config, ['agents']), idsOf(agents), lacks('agent')),
    ...unknownAmong(
      scopeMentions(config, ['people', 'approvers']),
      [...idsOf(people), ...Role.options],
      `${lacks('person')}, and it is not a role (${Role.options.join(', ')})`,
    ),
  ];
}

/** The faults that lie between a configuration's entries, which its schema cannot see. */
export function checkConfig(config: ConfigInput): ConfigFault[] {
  return [...duplicates(config), ...roleFaults(config), ...danglingNames(config)];
}
