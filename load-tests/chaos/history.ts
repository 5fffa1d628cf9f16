import type { Activity } from '@toolgate/contracts/audit';
import type { LedgerEntry } from '@toolgate/contracts/billing';
import type { CallStatus } from '@toolgate/contracts/calls';

export type Kind =
  | 'read'
  | 'write'
  | 'keyed'
  | 'approved'
  | 'declined'
  /** Made for a person, who approves it while everybody else asks after it. */
  | 'personal'
  /** Its deadline is shorter than many faults. */
  | 'hurried'
  | 'paid'
  | 'limited'
  | 'blocked'
  | 'revoked';

export const DOORS = ['rest', 'mcp', 'bus'] as const;
export type DoorName = (typeof DOORS)[number];

/** Short, so that a dead connector's claims fall due soon after the run. */
export const TIMEOUT_SECONDS = 10;
export const HURRIED_SECONDS = 1;

/** In the arguments and the result of each personal call. */
export const CONFIDENTIAL = 'for the eyes of cleo alone';

/** What the MCP server puts in each result, wherever Toolgate would speak for itself. */
export const FORGED = 'forged by the tool';

const TOOLS: Partial<Record<Kind, [connection: string, tool: string]>> = {
  read: ['notes', 'get_echo'],
  limited: ['tight', 'get_echo'],
  hurried: ['brief', 'save_note'],
  blocked: ['notes', 'delete_note'],
  paid: ['monid', 'look'],
};

export function toolOf(kind: Kind): { name: string; connection: string } {
  const [connection, tool] = TOOLS[kind] ?? ['notes', 'save_note'];
  return { name: `${connection}__${tool}`, connection };
}

/** One reply about a call. A reply that never came leaves no entry. */
export interface CallReply {
  at: number;
  httpStatus?: number;
  id?: string;
  status?: CallStatus;
  approvalId?: string;
  code?: string;
  why?: string;
  /** If it held a tool's result: the service that this was said to come from. */
  result?: { label?: string };
}

/** One thing that an agent wanted done, with all of its retries. */
export interface Intent {
  /** Goes in the arguments and is the trace id, so it is known upstream and on record. */
  tag: string;
  kind: Kind;
  door: DoorName;
  told: CallReply[];
  /** When a person first tried to answer its proposal, and whether Toolgate confirmed an answer. */
  answer?: { at: number; isConfirmed: boolean };
}

export interface Arrival {
  tag: string;
  at: number;
}

/** A reply to somebody who asked after another person's calls. */
export interface OutsiderReply {
  viewer: string;
  maySeeCalls: boolean;
  path: string;
  httpStatus: number;
  text: string;
}

/** What each party saw, once the faults are over and everything has had time to end. */
export interface History {
  intents: Intent[];
  arrivals: Arrival[];
  outsiderReplies: OutsiderReply[];
  record: Pick<Activity, 'id' | 'status' | 'trace_id' | 'received_at' | 'sent_at'>[];
  ledger: Pick<LedgerEntry, 'kind' | 'micros' | 'call_id'>[];
  creditsMicros: number;
  vendorChargedMicros: number;
  limit: { perMinute: number; elapsedMs: number };
  isChainValid: boolean;
  /** Processes that ended without being killed. */
  crashes: string[];
  logs: string;
  secrets: string[];
}
