import http from 'k6/http';
import {
  BLOCKED_TOOL,
  HANGING_TOOL,
  HELD_TOOL,
  keyOf,
  nthTool,
  PAID_TOOL,
  toolName,
} from '../../shared/targets/tool-names';
import { callBody, echoes, textField } from './arguments';
import { hasStatus, plan, type Tally } from './tally';

interface Answer {
  status: number;
  body: string;
  ms: number;
  mayRetry: boolean;
}

export type Turn = (tally: Tally, turn: number) => void;

const FLOODER = 0;
const MCP_HEADERS = {
  Accept: 'application/json, text/event-stream',
  'MCP-Protocol-Version': '2025-11-25',
};

const agentOf = (turn: number): number => 1 + (turn % (plan.agents - 1));
const readOf = (turn: number): string => nthTool('read', turn, plan.tools);

/** A POST if there is a body. */
export function send(holder: number | 'owner', path: string, body?: string, more = {}): Answer {
  const Authorization = `Bearer ${keyOf(plan.secret, holder)}`;
  const headers = { Authorization, 'Content-Type': 'application/json', ...more };
  const response = http.request(body ? 'POST' : 'GET', plan.url + path, body, { headers });
  const { status, timings } = response;
  return {
    status,
    body: (response.body as string | null) ?? response.error,
    ms: timings.blocked + timings.duration,
    mayRetry: (status === 429 || status === 503) && Number(response.headers['Retry-After']) >= 1,
  };
}

function place(tally: Tally, agent: number, tool: string, field: string): Answer {
  const answer = send(agent, '/v1/calls', callBody(tool, field));
  tally.countCall(answer.body);
  return answer;
}

/** Gives the time that the call took, unless it was turned away. */
function callForEcho(
  tally: Tally,
  turn: number,
  tool: string,
  agent = agentOf(turn),
): number | undefined {
  const field = textField(tally.stage, turn);
  const { status, body, ms, mayRetry } = place(tally, agent, tool, field);
  const isTurnedAway = mayRetry && tally.stage.mayBeTurnedAway === true;
  tally.verify(isTurnedAway || (status === 200 && echoes(body, field)), body);
  if (!isTurnedAway) return ms;
  tally.count('turned_away');
  tally.turningAway.add(ms);
  return undefined;
}

function read(tally: Tally, turn: number, agent?: number): void {
  const ms = callForEcho(tally, turn, readOf(turn), agent);
  if (ms !== undefined) tally.time(turn, ms);
}

function refusal(tally: Tally, turn: number, tool: string, field: string, code: string): void {
  const { body } = place(tally, agentOf(turn), tool, field);
  tally.verify(hasStatus(body, 'refused') && body.includes(`"code":"${code}"`), body);
}

const blocked: Turn = (tally, turn) =>
  refusal(tally, turn, BLOCKED_TOOL, textField(tally.stage, turn), 'blocked');

const personalData: Turn = (tally, turn) =>
  refusal(tally, turn, readOf(turn), '"text":"Write to someone@example.com"', 'personal_data');

const write: Turn = (tally, turn) =>
  void callForEcho(tally, turn, nthTool('write', turn, plan.tools));

const approved: Turn = (tally, turn) => {
  const field = textField(tally.stage, turn);
  const { body } = place(tally, agentOf(turn), HELD_TOOL, field);
  if (!hasStatus(body, 'awaiting_approval')) return tally.verify(false, body);
  const { id, approval } = JSON.parse(body) as { id: string; approval: { id: string } };
  send('owner', `/v1/approvals/${approval.id}/approve`, '{}');
  const outcome = send(agentOf(turn), `/v1/calls/${id}?wait=25`).body;
  if (hasStatus(outcome, 'succeeded')) tally.count('ran');
  tally.verify(echoes(outcome, field), outcome);
};

const paid: Turn = (tally, turn) => {
  const field = textField(tally.stage, turn);
  const { body } = place(tally, agentOf(turn), PAID_TOOL, `"body":{${field}}`);
  tally.verify(echoes(body, field) && body.includes('"cost":'), body);
};

/** Of 50 calls, 40 are reads. The others are spread out, but each kind comes in the first ten. */
const MIX: Record<number, Turn> = {
  1: write,
  3: blocked,
  5: approved,
  7: paid,
  9: personalData,
  16: write,
  23: write,
  30: blocked,
  37: write,
  44: write,
};

export const OVER_HTTP = {
  rest: read,
  flood: (tally, turn) => read(tally, turn, FLOODER),
  everyTool: (tally, turn) => void callForEcho(tally, turn, toolName(turn % plan.tools)),
  mix: (tally, turn) => (MIX[turn % 50] ?? read)(tally, turn),

  checks(tally, turn) {
    const request = callBody(readOf(turn), textField(tally.stage, turn));
    const { status, body, ms } = send(agentOf(turn), '/v1/checks', request);
    tally.verify(status === 200 && body.includes('"verdict":"run"'), body);
    tally.time(turn, ms);
  },

  mcp(tally, turn) {
    const field = textField(tally.stage, turn);
    const params = `{"name":"${readOf(turn)}","arguments":{${field}}}`;
    const request = `{"jsonrpc":"2.0","id":${turn},"method":"tools/call","params":${params}}`;
    const { status, body, ms } = send(agentOf(turn), '/mcp', request, MCP_HEADERS);
    tally.countCall(body);
    tally.verify(status === 200 && body.includes(`"id":${turn},`) && echoes(body, field), body);
    tally.time(turn, ms);
  },

  /** A call that outlasts the gateway's hold is rightly answered as running. */
  hang(tally, turn) {
    const field = textField(tally.stage, turn);
    const { body } = place(tally, agentOf(turn), HANGING_TOOL, field);
    tally.verify(echoes(body, field) || hasStatus(body, 'running'), body);
  },
} satisfies Record<string, Turn>;
