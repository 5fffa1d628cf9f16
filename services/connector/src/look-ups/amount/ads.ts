import type { JsonObject } from '@toolgate/contracts/json';
import { metaDecimals, toWholeNumber } from './currency';
import { isGiven, objectsIn } from './objects';
import { moneyLine, unknownLine, type AmountRule, type Line, type LookUp } from './statement';

export type Level = 'campaign' | 'adset' | 'ad';

export interface Entity {
  level: Level;
  id: string;
}

export interface AdAccount {
  id: string;
  name?: string;
  currency?: string;
  isUsable: boolean;
}

/** What differs between the servers that reach Meta's ads. */
export interface AdServer {
  /** The argument that names the account, if a call has one that Meta goes by. */
  accountOf(tool: string, args: JsonObject): unknown;
  /** The accounts that it can read. `isWhole` unless there are further pages. */
  accounts(lookUp: LookUp): Promise<{ accounts: AdAccount[]; isWhole: boolean }>;
  /** The existing campaigns, ad sets or ads that a call changes or copies. */
  targetsOf(tool: string, args: JsonObject): Entity[];
  read(entity: Entity, account: string | undefined, lookUp: LookUp): Promise<JsonObject[]>;
}

const LEVEL_NAMES: Record<Level, string> = { campaign: 'campaign', adset: 'ad set', ad: 'ad' };
const PARENTS: Record<Level, Level | undefined> = {
  ad: 'adset',
  adset: 'campaign',
  campaign: undefined,
};

const BUDGETS = new Map([
  ['daily_budget', 'Daily budget'],
  ['lifetime_budget', 'Lifetime budget'],
]);
const AMOUNTS = new Map([
  ...BUDGETS,
  ['spend_cap', 'Spending cap'],
  ['bid_cap', 'Bid cap'],
  ['bid_amount', 'Bid'],
]);
const SOUNDS_LIKE_MONEY = /budget|spend|bid/i;
const STATUSES = ['ACTIVE', 'PAUSED', 'ARCHIVED', 'DELETED'];

/** Such as `$4000,00 ARS`, in which form Meta's server may give a budget. */
const LOCALISED = /^[\p{Sc}A-Za-z]{0,4}\s?\d[\d.,\s]{0,24}\p{Sc}?\s?[A-Z]{3}$/u;
const MAX_TARGETS = 5;

/** The digits of an id. An account's may come with or without `act_`. */
export function toMetaId(value: unknown): string | undefined {
  return toWholeNumber(typeof value === 'string' ? value.replace(/^act_/, '') : value)?.toString();
}

/** Words and switches, such as a bid strategy, are no amounts. */
function mayBeAmount(value: unknown): boolean {
  return typeof value !== 'boolean' && !(typeof value === 'string' && /^[A-Za-z_]*$/.test(value));
}

function writtenLines(objects: JsonObject[], currency: string | undefined): Line[] {
  return objects.flatMap((object) =>
    Object.entries(object).flatMap(([key, value]) => {
      if (!isGiven(value) || !SOUNDS_LIKE_MONEY.test(key)) return [];
      const isAbsolute = key === 'budget_value' && object.budget_value_type === 'ABSOLUTE';
      const what = isAbsolute ? 'Added budget' : AMOUNTS.get(key.replace(/^campaign_/, ''));
      if (what !== undefined) return moneyLine(what, value, currency, metaDecimals);
      // The entries of this list are among the objects.
      if (key === 'adset_budgets' || !mayBeAmount(value)) return [];
      return unknownLine('A budget or bid', 'its unit is not known: see the arguments');
    }),
  );
}

function budgetLines(entity: Entity, record: JsonObject, currency: string | undefined): Line[] {
  return [...BUDGETS].flatMap(([key, name]) => {
    const value = record[key];
    // Meta gives the kind of budget that is not in use as zero.
    if (!isGiven(value) || (typeof value !== 'object' && !/[1-9]/.test(String(value)))) return [];
    const what = `${name} of ${LEVEL_NAMES[entity.level]} ${entity.id} at present`;
    if (typeof value !== 'string' || !LOCALISED.test(value)) {
      return moneyLine(what, value, currency, metaDecimals);
    }
    return { what, text: value.replace(/\s/g, ' '), currency: value.slice(-3), isKnown: true };
  });
}

/** The budget that an entity spends from: its own, or else that of the nearest above it. */
async function presentBudget(
  entity: Entity,
  read: (entity: Entity) => Promise<JsonObject[]>,
  currency: string | undefined,
): Promise<Line[]> {
  const record = (await read(entity)).find(({ id }) => toMetaId(id) === entity.id);
  const lines = record ? budgetLines(entity, record, currency) : [];
  if (lines.length > 0) return lines;
  const level = PARENTS[entity.level];
  const id = level && toMetaId(record?.[`${level}_id`]);
  if (level && id) return presentBudget({ level, id }, read, currency);
  const why = record && !level ? 'its ad sets hold the budgets' : 'it could not be read';
  return [unknownLine(`Budget of ${LEVEL_NAMES[entity.level]} ${entity.id}`, why)];
}

/** No argument names the currency. Without the account's id, it is known only if all agree. */
async function findAccount(
  server: AdServer,
  id: string | undefined,
  lookUp: LookUp,
): Promise<Partial<AdAccount>> {
  const { accounts, isWhole } = await server.accounts(lookUp);
  const currencies = new Set(accounts.map(({ currency }) => currency));
  const shared = isWhole && currencies.size === 1 ? [...currencies][0] : undefined;
  if (id !== undefined) return accounts.find((account) => account.id === id) ?? { id };
  return { id: accounts.length === 1 ? accounts[0]?.id : undefined, currency: shared };
}

function statusLines(tool: string, objects: JsonObject[]): Line[] {
  const isActivation = tool === 'ads_activate_entity';
  const written = objects.map(({ status }) => String(status).toUpperCase());
  const statuses = isActivation ? ['ACTIVE'] : STATUSES.filter((each) => written.includes(each));
  return statuses.map((text) => ({ what: 'New status', text, isKnown: true }));
}

export function adsAmount(server: AdServer): AmountRule {
  return async ({ tool, args }, lookUp) => {
    const objects = objectsIn(args);
    const named = toMetaId(server.accountOf(tool, args));
    const { id, currency } = await findAccount(server, named, lookUp);
    const written = writtenLines(objects, currency);
    const targets = server.targetsOf(tool, args);
    if (targets.length === 0) return written;

    const read = (entity: Entity): Promise<JsonObject[]> => server.read(entity, id, lookUp);
    const present = await Promise.all(
      targets.slice(0, MAX_TARGETS).map((entity) => presentBudget(entity, read, currency)),
    );
    const status = statusLines(tool, objects);
    // Beside a new amount, an old budget that cannot be read matters only if the ads go live.
    const needsBudget = written.length === 0 || status.some(({ text }) => text === 'ACTIVE');
    const budgets = present.flat().filter(({ isKnown }) => isKnown || needsBudget);
    if (targets.length > MAX_TARGETS) budgets.push(unknownLine('Further budgets', 'too many'));
    return [...status, ...written, ...budgets];
  };
}
