import type { RowInput } from './row';

const LEVEL = 'agents.aide.level';
const EARNED = { given: ['earned'], tool: 'save_note' } satisfies Partial<RowInput>;

const setting = (name: string, entry: object) => ({ tools: { [name]: entry } });

/** In each, the agent earned the tool under looser settings, and the row's came afterwards. */
export const GRANTS: RowInput[] = [
  { ...EARNED, name: 'an earned change at level 1', want: 'run' },
  {
    ...EARNED,
    name: 'a grant that was revoked',
    given: ['earned', 'revoked'],
    want: 'wait',
    by: [LEVEL],
  },
  {
    ...EARNED,
    name: 'a grant from before the connection got other credentials',
    given: ['earned', 'reconnected'],
    want: 'wait',
    by: [LEVEL],
  },
  {
    ...EARNED,
    name: 'a grant on an older definition, though the new one is accepted',
    given: ['earned', 'redefined', 'accepted'],
    connection: setting('save_note', { risks: [] }),
    want: 'wait',
    by: [LEVEL],
  },
  {
    ...EARNED,
    name: 'a grant on a tool that has a risk',
    tool: 'delete_note',
    want: 'wait',
    by: ['connections.notes.tools.delete_note.risks', LEVEL],
  },
  {
    ...EARNED,
    name: 'a grant on a held e-mail',
    tool: 'send_email',
    connection: setting('send_email', { risks: [] }),
    want: 'wait',
    by: ['workspace.email.hold', LEVEL],
  },
  {
    ...EARNED,
    name: 'a grant, where the workspace asks',
    connection: setting('save_note', { mode: 'needs_approval' }),
    want: 'wait',
    by: ['connections.notes.tools.save_note.mode'],
  },
  {
    ...EARNED,
    name: 'a grant, where its person asks',
    agent: { acts_for: ['clerk'] },
    personal_mode: 'needs_approval',
    want: 'wait',
    by: ['people.clerk.modes.notes__save_note'],
  },
  {
    ...EARNED,
    name: 'a grant, where a rule blocks',
    connection: setting('save_note', {
      rules: [{ when: 'args.text == "Hello"', mode: 'blocked' }],
    }),
    want: 'blocked',
    by: ['connections.notes.tools.save_note.rules'],
  },
  {
    ...EARNED,
    name: 'a grant outside the tool’s scope',
    connection: setting('save_note', { agents: [] }),
    want: 'out_of_scope',
    by: ['connections.notes.tools.save_note.agents'],
  },
];
