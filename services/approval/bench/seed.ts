import { newId, startTrace } from '@toolgate/bus';
import { NO_GATEWAY, type CallHeader, type Wait } from '@toolgate/contracts/calls';
import { DAY_MS } from '@toolgate/contracts/common';
import mongoose from 'mongoose';
import { draftProposal } from '../src/proposal/admit';
import { argumentsId, type Proposal, type StoredArguments } from '../src/proposal/proposal';

export const WORKSPACE = 'bench';
const BATCH = 5000;

/** The oldest proposals are a member's, so finding them by age alone would pass all the others. */
const MEMBERS_PROPOSALS = 200;

function proposalNumber(index: number, json: string, now: number): Proposal {
  const call: CallHeader = {
    id: newId('call'),
    workspace: WORKSPACE,
    gateway: NO_GATEWAY,
    traceparent: startTrace({ door: 'rest' }).traceparent,
    agent: `agent-${index % 1000}`,
    person: index < MEMBERS_PROPOSALS ? 'member' : undefined,
    tool: 'crm__update_contact',
    door: 'rest',
    received_at: now,
    settings_sequence: 0,
  };
  const decision: Wait = {
    verdict: 'wait',
    revision: 'first',
    target: {
      connection: 'crm',
      badge: 'not_verified',
      upstream_name: 'update_contact',
      fingerprint: 'f'.repeat(64),
      permission: 'write',
      worker_group: 'shared',
    },
    risks: [],
    why: 'The agent is below level 4, and this is not a read.',
    expires_at: now + DAY_MS,
  };
  const proposal = draftProposal({ call, decision, json }, {}, now);
  if (index % 2 === 0) return proposal;
  const end = { call_status: 'succeeded', ended_at: now, collected: true } as const;
  return { ...proposal, status: 'approved', answer: { by: 'owner', at: now }, ...end };
}

/** Writes proposals straight to the service's collections. Every other one is pending. */
export async function seed(mongodbUrl: string, from: number, to: number): Promise<void> {
  const client = new mongoose.mongo.MongoClient(mongodbUrl, { ignoreUndefined: true });
  const proposals = client.db().collection<Proposal>('approval_proposals');
  const texts = client.db().collection<StoredArguments>('approval_arguments');
  try {
    for (let first = from; first < to; first += BATCH) {
      const drafts = Array.from({ length: Math.min(BATCH, to - first) }, (_, offset) => {
        const json = JSON.stringify({ contact: first + offset, note: 'word '.repeat(100) });
        return { proposal: proposalNumber(first + offset, json, Date.now()), json };
      });
      await proposals.insertMany(drafts.map(({ proposal }) => proposal));
      await texts.insertMany(
        drafts.map(({ proposal, json }) => ({
          _id: argumentsId(proposal, 'proposed'),
          workspace: WORKSPACE,
          json,
        })),
      );
    }
  } finally {
    await client.close();
  }
}
