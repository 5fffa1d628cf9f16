import { useMutation } from '@tanstack/react-query';
import type { AuditEntry, Verification } from '@toolgate/contracts/audit';
import type { Actor } from '@toolgate/contracts/primitives';
import { ScrollText, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { client } from '../../api/client';
import { usePaged } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  Button,
  Dialog,
  Empty,
  exactTime,
  Facts,
  Notice,
  Page,
  ProblemNotice,
  SearchField,
  SmallPrint,
  TableCard,
  timeColumn,
  Untrusted,
  UntrustedJson,
  useQueryValue,
  type Column,
} from '../../ui';
import { AgentLabel } from './calls';
import { ExportButtons } from './export';

const NOBODY = { operator: 'The operator', file: 'The configuration file', system: 'Toolgate' };

function Who({ actor: { kind, id } }: { actor: Actor }): ReactNode {
  const agentName = useNames('agents.list');
  const personName = useNames('people.list');
  if (kind === 'agent') return <AgentLabel name={agentName(id)} />;
  return <Untrusted text={kind === 'person' ? personName(id) : NOBODY[kind]} />;
}

function Entry({ entry, onClose }: { entry: AuditEntry; onClose(): void }): ReactNode {
  const parts = { Before: entry.before, After: entry.after, Details: entry.details };
  return (
    <Dialog title={entry.action} wide onClose={onClose}>
      <Facts
        facts={{
          By: <Who actor={entry.actor} />,
          Target: <Untrusted text={entry.target} />,
          At: exactTime(entry.at),
          Entry: entry.sequence,
          Hash: <code>{entry.hash}</code>,
        }}
      />
      {Object.entries(parts).map(
        ([title, value]) =>
          value !== undefined && (
            <div key={title} className="stack tight">
              <h3>{title}</h3>
              <UntrustedJson label={title} value={value} />
            </div>
          ),
      )}
    </Dialog>
  );
}

function Verified({ valid, entries, broken_at, why }: Verification): ReactNode {
  if (!valid)
    return (
      <Notice tone="red" title={`The log cannot be trusted from entry ${broken_at}`}>
        {why}
      </Notice>
    );
  return (
    <Notice tone="green" title="The log is intact">
      Each of its {entries.toLocaleString()} entries follows from the one before.
    </Notice>
  );
}

export default function AuditLog(): ReactNode {
  const [action, setAction] = useQueryValue('action');
  const filter = { action: action.trim().toLowerCase() || undefined };
  const [opened, open] = useState<AuditEntry>();
  const verifying = useMutation({ mutationFn: () => client.run('audit.verify', {}) });
  const columns: Column<AuditEntry>[] = [
    {
      header: 'Action',
      cell: (entry) => (
        <button className="row-link" onClick={() => open(entry)}>
          {entry.action}
          <SmallPrint text={entry.target} />
        </button>
      ),
    },
    { header: 'By', width: '36%', cell: ({ actor }) => <Who actor={actor} /> },
    timeColumn('When', ({ at }) => at),
  ];
  const actions = (
    <>
      <ExportButtons of="audit" filter={filter} />
      <Button icon={ShieldCheck} busy={verifying.isPending} onClick={() => verifying.mutate()}>
        Verify
      </Button>
    </>
  );
  const empty = (
    <Empty icon={ScrollText} title="No entries found">
      Give a whole action, such as agent.created, or its first word.
    </Empty>
  );
  return (
    <Page
      title="Audit log"
      description="Who did what, in a chain that shows any tampering."
      actions={actions}
    >
      {verifying.error && <ProblemNotice error={verifying.error} />}
      {verifying.data && <Verified {...verifying.data} />}
      <div className="row">
        <SearchField label="Filter by action" value={action} onChange={setAction} />
      </div>
      <TableCard
        label="Audit log"
        query={usePaged('audit.list', filter)}
        columns={columns}
        rowKey={({ sequence }) => sequence}
        empty={empty}
      />
      {opened && <Entry entry={opened} onClose={() => open(undefined)} />}
    </Page>
  );
}
