import type { JsonObject } from '@toolgate/contracts/json';
import type { SeededCompany } from './seeded-company';
import { PAID } from './seeded-file';

type Fit = (seeded: SeededCompany) => JsonObject | Promise<JsonObject>;

const PASSWORD = 'plum kettle harbour';
const STEPS = [{ id: 'only', tool: 'notes__get_echo' }];

let proposals = 0;

function propose({ company, canary }: SeededCompany) {
  return company.agent.call('notes__save_note', { text: `${canary} ${(proposals += 1)}` });
}

const openCall: Fit = async (seeded) => ({ id: (await propose(seeded)).id });
const openProposal: Fit = async (seeded) => ({ id: (await propose(seeded)).approval?.id });

const spareKey: Fit = async ({ company }) => {
  const { id } = await company.owner.run('agents.keys.rotate', { id: 'spare' });
  return { id: 'spare', key_id: id };
};

const ownAgent: Fit = async ({ company }) => {
  const agent = `own-${(proposals += 1)}`;
  await company.owner.run('agents.create', { id: agent, acts_for: ['chief'] });
  return { agent, key: 'runs:deputy' };
};

const reviewed =
  (review: 'workflows.review' | 'triggers.review'): Fit =>
  async ({ company, canary }) => ({
    id: canary,
    version: (await company.owner.run(review, { id: canary })).version,
  });

/** For operations that chance does not satisfy: an input that works for the company's owner or agent. */
export const FITTING_INPUT: Record<string, Fit> = {
  'calls.cancel': openCall,
  'calls.withdraw': openCall,
  'approvals.approve': openProposal,
  'approvals.decline': openProposal,
  'consents.give': ownAgent,
  'consents.withdraw': ownAgent,
  'agents.keys.revoke': spareKey,
  'agents.keys.update': async (seeded) => ({
    ...(await spareKey(seeded)),
    expires_at: '2999-01-01T00:00:00Z',
  }),
  'connections.create': () => ({ id: 'shelf', knowledge_base: {} }),
  'connections.github.set': () => ({ id: 'hub', organisations: ['acme'] }),
  'connections.jira.set': () => ({ id: 'board', projects: ['OPS'] }),
  'policy.replay': () => ({ change: { agent: { id: 'scout', level: 4 } } }),
  'monid.endpoints.give': () => ({ id: 'reviews', ...PAID, agents: ['scout'] }),
  'workflows.draft': () => ({ id: 'drafted', steps: STEPS }),
  'workflows.set': () => ({ id: 'flow', agent: 'scout', steps: STEPS }),
  'workflows.start': ({ canary }) => ({ id: canary }),
  'workflows.enable': reviewed('workflows.review'),
  'triggers.enable': reviewed('triggers.review'),
  'triggers.set': () => ({ id: 'hook', agent: 'scout', schedule: { cron: '0 0 1 1 *' } }),

  'sso.accept': async ({ company }) => ({
    issuer: (await company.owner.run('sso.get', {})).provider?.issuer,
  }),

  async 'modes.get'({ company }) {
    const { tool } = await company.owner.run('modes.set', {
      tool: 'notes__get_motto',
      mode: 'blocked',
    });
    return { tool };
  },

  async 'workflows.runs.cancel'({ company, canary }) {
    return { id: (await company.owner.run('workflows.start', { id: `${canary}-waits` })).id };
  },

  async 'password.change'({ company: { id, owner } }) {
    const { url: link_token = '' } = await owner.run('people.invite', { id: 'chief' });
    await owner.run('password.set', { link_token, password: PASSWORD, email: `${id}@example.com` });
    return { current_password: PASSWORD, password: `${PASSWORD} lights` };
  },
};
