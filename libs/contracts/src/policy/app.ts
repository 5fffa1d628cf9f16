import { z } from 'zod';
import { ConnectionId, Id, Name } from '../primitives/names';
import { Badge, EmailKind, Permission, Risk } from '../primitives/tools';

const Sentences = z.array(z.string().min(1).max(400));

const Category = z.enum([
  'advertising',
  'ai_model',
  'automation',
  'calendar',
  'chat',
  'code',
  'crm',
  'custom',
  'database',
  'design',
  'documents',
  'erp',
  'helpdesk',
  'infrastructure',
  'mail',
  'monitoring',
  'payments',
  'search',
  'tracker',
]);
export type Category = z.infer<typeof Category>;

const SignInMethod = z
  .enum(['oauth', 'own_app', 'key', 'secrets', 'none'])
  .describe(
    'OAuth with no registration, OAuth with the workspace’s own app, a static key, ' +
      'provider secrets from the vault, or nothing.',
  );

/** What the catalogue knows of some of an app's tools. Later entries refine earlier ones. */
const ToolKnowledge = z.strictObject({
  /** The server's own names. A final `*` stands for any ending. */
  names: z.array(z.string().min(1)).min(1),
  permission: Permission.optional(),
  /** `money` and `social_post` cannot be cleared by an owner. */
  risks: z.array(Risk).optional(),
  email_kind: EmailKind.optional(),
  /** Why `*` does not cover the tool. */
  starts_off: z.string().optional(),
  /** How the amount of a proposal is worked out. */
  amount: z.enum(['meta', 'pipeboard', 'stripe']).optional(),
  /** Arguments that may have only this value. */
  pinned: z.record(z.string(), z.string()).optional(),
  /** Arguments that no agent may give. */
  withheld: z.array(z.string()).optional(),
});
export type ToolKnowledge = z.infer<typeof ToolKnowledge>;

const Task = z.strictObject({
  title: Name,
  steps: z
    .array(
      z.strictObject({
        tools: z.array(z.string()).min(1).describe('The first that the connection has will do.'),
        why: z.string(),
      }),
    )
    .min(1),
});

/** An entry of the catalogue. */
export const App = z.strictObject({
  id: ConnectionId,
  name: Name,
  run_by: Name,
  category: Category,
  purpose: z.string().max(200),
  badge: Badge.default('official'),
  addresses: z
    .array(z.url({ protocol: /^https$/ }))
    .default([])
    .describe('Of its MCP server. The first is used unless a connection gives another.'),
  kind: z.string().optional().describe('Every connection of this kind is this app.'),
  sign_in: z.array(SignInMethod).min(1).describe('The usual way first.'),
  key_prefix: z.string().default('Bearer ').describe('Stands before a key in `Authorization`.'),
  scopes: z.array(z.string()).default([]),
  requires: z.array(Id).default([]).describe('Features that a plan or module must unlock.'),
  guide: Sentences.min(1).describe('The set-up, step by step.'),
  questions: Sentences.min(2).describe('Things to ask an agent that has it.'),
  risks: Sentences.min(1),
  records: z
    .array(z.strictObject({ name: Name, about: z.string(), fields: z.array(z.string()).min(1) }))
    .default([]),
  tasks: z.array(Task).default([]),
  tools: z.array(ToolKnowledge).default([]),
});
export type App = z.infer<typeof App>;
export type AppEntry = z.input<typeof App>;
