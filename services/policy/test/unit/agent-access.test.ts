import { CONNECTIONS } from '@toolgate/contracts/connector';
import type { Caller } from '@toolgate/contracts/primitives';
import { AGENTS, type Agent } from '@toolgate/contracts/workspace';
import { assess } from '../../src/agent-access/assess';
import { inMemory, NOW } from '../support/in-memory';
import { World } from '../support/world';

const AGENT: Caller = { kind: 'agent', id: 'aide', workspace: 'acme' };
const OWNER: Caller = { kind: 'person', id: 'boss', role: 'owner', workspace: 'acme' };

function assessed(actsFor: string[], connection: object, viewer = AGENT) {
  const { set, get, rules, records } = inMemory(World.parse({ agent: { acts_for: actsFor } }));
  set(CONNECTIONS, 'notes', connection);
  return assess({ records, rules: rules(), agent: get(AGENTS, 'aide') as Agent, viewer, now: NOW });
}

test('a personal connection shows to its person’s agent, and to no other agent or admin', () => {
  const appsOf = (actsFor: string[], viewer?: Caller) =>
    assessed(actsFor, { personal_to: 'clerk' }, viewer).access.apps.map(({ id }) => id);
  expect(appsOf(['clerk'])).toEqual(['notes']);
  expect([appsOf(['temp']), appsOf([]), appsOf(['clerk'], OWNER)]).toEqual([[], [], []]);
});

test('a pause is told, and only until it ends', () => {
  const { access, validUntil } = assessed([], {
    paused_until: new Date(NOW + 5000).toISOString(),
  });
  expect(access.apps[0]?.groups[0]?.terms.refused_now?.code).toBe('connection_paused');
  expect(validUntil).toBe(NOW + 5000);
});
