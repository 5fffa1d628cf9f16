import { z } from 'zod';
import { Actor } from '../../primitives/callers';
import { AnyObject, Time } from '../../primitives/names';
import {
  ADMINS,
  ANYONE,
  operationsOf,
  pageOf,
  Paging,
  type Access,
} from '../../operation/operation';

const operation = operationsOf('audit');

export const AUDITORS: Access[] = [...ADMINS, 'operator'];

const AuditEntry = z
  .object({
    sequence: z.int(),
    at: Time,
    actor: Actor,
    action: z.string(),
    target: z.string(),
    before: z.unknown().optional(),
    after: z.unknown().optional(),
    details: AnyObject.optional(),
    hash: z.string().describe('SHA-256 of the hash before it and this entry.'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditFilter = z.strictObject({
  action: z.string().max(100).optional().describe('Such as `tool.accepted`, or just `tool`.'),
});

export const listAudit = operation({
  name: 'audit.list',
  summary: 'List the audit log, newest first',
  route: { method: 'GET', path: '/v1/audit', access: AUDITORS },
  input: AuditFilter.extend(Paging),
  output: pageOf(AuditEntry),
});

export const AuditMark = z
  .string()
  .regex(/^\d{1,15}:[0-9a-f]{64}$/, 'Use an entry’s sequence and hash, with ":" between them');

const Verification = z.object({
  valid: z.boolean(),
  entries: z.int(),
  signed_through: z.int().optional().describe('The last entry that a signature covers.'),
  signed_at: Time.optional(),
  broken_at: z.int().optional().describe('The first entry that cannot be trusted.'),
  why: z.string().optional(),
});
export type Verification = z.infer<typeof Verification>;

export const verifyAudit = operation({
  name: 'audit.verify',
  summary: 'Check the audit log’s hash chain and its signed checkpoints',
  route: { method: 'GET', path: '/v1/audit/verify', access: AUDITORS },
  input: z.strictObject({
    expect: AuditMark.optional().describe('A mark that you kept, which the log must still hold.'),
  }),
  output: Verification,
  timeoutMs: 600_000,
});

export const getAuditKey = operation({
  name: 'audit.key',
  summary: 'Get the public key that checks the audit log’s checkpoints',
  route: { method: 'GET', path: '/v1/audit/key', access: ANYONE },
  output: z.object({
    algorithm: z.literal('Ed25519'),
    public_key: z.string().describe('32 bytes, in hex.'),
  }),
});

export const makeCheckpoint = operation({
  name: 'audit.checkpoint',
  summary: 'Sign the audit log as it stands, and get a mark to keep elsewhere',
  route: { method: 'POST', path: '/v1/audit/checkpoints', access: AUDITORS },
  output: z.object({
    mark: z.string().describe('Give it to a later verification as `expect`.'),
    signed_at: Time,
  }),
});
