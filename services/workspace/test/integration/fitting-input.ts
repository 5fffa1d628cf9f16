import type { JsonObject } from '@toolgate/contracts/json';
import type { MarkedCompany } from './marked-company';
import { PAID } from './marked-file';

type Fit = (marked: MarkedCompany) => JsonObject | Promise<JsonObject>;

const PASSWORD = 'plum kettle harbour';
const STEPS = [{ id: 'only', tool: 'notes__get_echo' }];

let proposals = 0;

function propose({ company, mark }: MarkedCompany) {
  return company.agent.call('notes__save_note', { text: `${mark} ${(proposals += 1)}` });
}

const openCall: Fit = async (marked) => ({ id: (await propose(marked)).id });
const openProposal: Fit = async (marked) => ({ id: (await propose(marked)).approval?.id });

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
  async ({ company, mark }) => ({
    id: mark,
    version: (await company.owner.run(review, { id: mark })).version,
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
  'agents.keys.update': async (marked) => ({
    ...(await spareKey(marked)),
    expires_at: '2999-01-01T00:00:00Z',
  }),
  'connections.create': () => ({ id: 'shelf', knowledge_base: {} }),
  'connections.github.set': () => ({ id: 'hub', organisations: ['acme'] }),
  'connections.jira.set': () => ({ id: 'board', projects: ['OPS'] }),
  'policy.replay': () => ({ change: { agent: { id: 'scout', level: 4 } } }),
  'monid.endpoints.give': () => ({ id: 'reviews', ...PAID, agents: ['scout'] }),
  'workflows.draft': () => ({ id: 'drafted', steps: STEPS }),
  'workflows.set': () => ({ id: 'flow', agent: 'scout', steps: STEPS }),
  'workflows.start': ({ mark }) => ({ id: mark }),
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

  async 'workflows.runs.cancel'({ company, mark }) {
    return { id: (await company.owner.run('workflows.start', { id: `${mark}-waits` })).id };
  },

  async 'password.change'({ company: { id, owner } }) {
    const { url: link_token = '' } = await owner.run('people.invite', { id: 'chief' });
    await owner.run('password.set', { link_token, password: PASSWORD, email: `${id}@example.com` });
    return { current_password: PASSWORD, password: `${PASSWORD} lights` };
  },
};
