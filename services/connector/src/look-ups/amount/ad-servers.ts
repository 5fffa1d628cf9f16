import { randomHex } from '@toolgate/bus';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { toMetaId, type AdAccount, type AdServer, type Entity, type Level } from './ads';
import { toCurrency } from './currency';
import { decoded } from './objects';

const LEVELS: Level[] = ['campaign', 'adset', 'ad'];

function entitiesOf(level: string | undefined, ids: unknown[]): Entity[] {
  const known = LEVELS.find((each) => each === level);
  return ids.map(toMetaId).flatMap((id) => (known && id ? { level: known, id } : []));
}

function accountsIn(
  objects: JsonObject[],
  keys: { id: string; name: string },
): { accounts: AdAccount[]; isWhole: boolean } {
  const accounts = objects.flatMap((object) => {
    const [id, name] = [toMetaId(object[keys.id]), object[keys.name]];
    if (id === undefined) return [];
    return {
      id,
      name: typeof name === 'string' ? name : undefined,
      currency: toCurrency(object.currency),
      isUsable: object.is_ads_mcp_enabled !== false,
    };
  });
  const hasMore = objects.some(
    ({ paging, next_cursor }) => next_cursor || (isJsonObject(paging) && paging.next),
  );
  // A result may hold its content twice, as text and as structure.
  const distinct = new Map(accounts.map((account) => [account.id, account]));
  return { accounts: [...distinct.values()], isWhole: !hasMore };
}

/** Every tool of Meta's server takes these. */
function asToolgate(): JsonObject {
  return {
    client_conversation_id: randomHex(20),
    advertiser_request: 'Show my ad accounts, their currencies and budgets.',
  };
}

const PARENT_FIELDS = { campaign: [], adset: ['campaign_id'], ad: ['adset_id'] };

export const META_SERVER: AdServer = {
  accountOf: (_tool, args) => args.ad_account_id,

  async accounts(lookUp) {
    const objects = await lookUp('ads_get_ad_accounts', asToolgate());
    return accountsIn(objects, { id: 'ad_account_id', name: 'ad_account_name' });
  },

  targetsOf(_tool, { entity_type: type, entity_id: id, object_ids: ids }) {
    const level = typeof type === 'string' ? type.toLowerCase().replace('_', '') : undefined;
    return entitiesOf(level, [id, decoded(ids)].flat());
  },

  async read({ level, id }, account, lookUp) {
    if (account === undefined) return [];
    const budgets = level === 'ad' ? [] : ['daily_budget', 'lifetime_budget'];
    const fields = ['id', ...budgets, ...PARENT_FIELDS[level]];
    const query = { ad_account_id: account, level, object_ids: [id], fields };
    return lookUp('ads_get_ad_entities', { ...query, ...asToolgate() });
  },
};

export const PIPEBOARD_SERVER: AdServer = {
  // Its other tools take no account, so one in their arguments would say nothing.
  accountOf: (tool, args) =>
    /^create_(campaign|adset|ad)$/.test(tool) ? args.account_id : undefined,

  async accounts(lookUp) {
    return accountsIn(await lookUp('get_ad_accounts', {}), { id: 'account_id', name: 'name' });
  },

  targetsOf(tool, args) {
    if (tool === 'create_ad') return entitiesOf('adset', [args.adset_id]);
    const level = /^(?:update|duplicate)_(\w+)$/.exec(tool)?.[1];
    return entitiesOf(level, [args[`${level}_id`]]);
  },

  read: ({ level, id }, _account, lookUp) =>
    lookUp(`get_${level}_details`, { [`${level}_id`]: id }),
};
