import { CONNECTIONS, TOOLS } from '@toolgate/contracts/connector';
import { AUTONOMY, PERSONAL_MODES } from '@toolgate/contracts/policy';
import { AGENTS, PEOPLE } from '@toolgate/contracts/workspace';
import { digestArguments } from '@toolgate/service';
import { ACCESS_CHECKS } from '../../../src/decision/access';
import { CALL_CHECKS } from '../../../src/decision/call-checks';
import type { Attempt } from '../../../src/decision/situation';
import { WAIT_CHECKS } from '../../../src/decision/waits';
import type { Given, Row } from '../../support/decision/row';
import { requestOf, ROWS, summaryOf, worldOf } from '../../support/decision/table';
import { inMemory, NOW, type InMemory } from '../../support/in-memory';

const STAGINGS: Record<Given, (memory: InMemory, row: Row, moment: Partial<Attempt>) => void> = {
  redefined: (memory, { tool }) => memory.set(TOOLS, `notes/${tool}`, { fingerprint: 'second' }),
  accepted: (memory, { tool }) =>
    memory.set(TOOLS, `notes/${tool}`, { accepted_fingerprint: 'second' }),
  earned: (memory, { tool }) => memory.grant(tool),
  revoked: (memory, { tool }) => memory.set(AUTONOMY, `aide/notes__${tool}`, { grant: undefined }),
  reconnected: (memory) => memory.set(CONNECTIONS, 'notes', { revision: 'second' }),
  down: (memory) => memory.set(CONNECTIONS, 'notes', { status: 'failed' }),
  paused: (memory) =>
    memory.set(CONNECTIONS, 'notes', { paused_until: new Date(NOW + 1).toISOString() }),
  never_signed_in: (memory) =>
    memory.set(CONNECTIONS, 'notes', { sign_in: 'shared', status: 'awaiting_sign_in' }),
  one_call_made(memory, _row, moment) {
    const subject = memory.get(AGENTS, 'aide')?.limits.per_day
      ? 'agents.aide'
      : 'connections.notes';
    moment.reachedLimit = { setting: `${subject}.limits.per_day`, why: 'Full.', until: NOW + 1 };
  },
};

function stageInMemory(row: Row) {
  const memory = inMemory(worldOf(row));
  const moment: Partial<Attempt> = {};
  const { tool } = requestOf(row);
  if (row.personal_mode) {
    memory.set(PERSONAL_MODES, `clerk/${tool}`, { person: 'clerk', tool, mode: row.personal_mode });
  }
  for (const given of row.given) STAGINGS[given](memory, row, moment);
  return { memory, explained: memory.judge(requestOf(row), moment) };
}

describe('the table', () => {
  it('has a row for each code that the decision refuses with', () => {
    const decisionCodes = [...ACCESS_CHECKS, ...CALL_CHECKS].flatMap(({ codes }) => codes);
    const wanted = ROWS.flatMap(({ want, later }) => [want, later?.want]);
    expect(decisionCodes).toContain('agent_off');
    expect(decisionCodes.filter((code) => !wanted.includes(code))).toEqual([]);
  });

  it('has a row in which each reason to wait stands alone', () => {
    const alone = ROWS.filter(({ want, by }) => want === 'wait' && by.length === 1).map(
      (row) => stageInMemory(row).explained.checks.find(({ outcome }) => outcome === 'wait')?.check,
    );
    expect(new Set(alone)).toEqual(new Set(WAIT_CHECKS.map(({ name }) => name)));
  });
});

describe('the function', () => {
  it.each(ROWS)('$want: $name', (row) => {
    const { memory, explained } = stageInMemory(row);
    expect(summaryOf(explained)).toEqual({ want: row.want, by: row.by });
    // The approval service keeps the queue, so the function knows nothing of its length.
    if (row.later === undefined || row.later.after === 'another_proposal') return;

    const approved = {
      by: 'boss',
      at: NOW,
      approval_id: 'one',
      fingerprint: row.later.after === 'approval' ? 'first' : 'older',
      revision: 'first',
      arguments_digest: digestArguments(JSON.stringify(row.arguments)),
      edited: false,
    };
    const approval = { approved, approver: memory.get(PEOPLE, 'boss') };
    expect(summaryOf(memory.judge(requestOf(row), { approval })).want).toBe(row.later.want);
  });
});
