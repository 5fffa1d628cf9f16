import type { RunStatus, WorkflowRun, WorkflowRunDetail } from '@toolgate/contracts/trigger';
import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi, usePaged } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  ActionButton,
  CallStatusChip,
  Chip,
  Dialog,
  Disclosure,
  Empty,
  exactTime,
  Facts,
  Loaded,
  Notice,
  RelativeTime,
  statusColumn,
  TableCard,
  Untrusted,
  UntrustedJson,
  type Column,
} from '../../ui';

const FRESH_MS = 3000;

const OTHER_STATUSES = { cancelled: 'Cancelled', skipped: 'Skipped', not_reached: 'Not reached' };

type Step = WorkflowRunDetail['steps'][number];

function RunChip({ status }: { status: RunStatus | Step['status'] }): ReactNode {
  const isOther = status === 'cancelled' || status === 'skipped' || status === 'not_reached';
  return isOther ? <Chip>{OTHER_STATUSES[status]}</Chip> : <CallStatusChip status={status} />;
}

function StartedBy({ run: { started_by } }: { run: WorkflowRun }): ReactNode {
  const personName = useNames('people.list');
  return (
    <Untrusted
      text={
        started_by.trigger
          ? `The trigger ${started_by.trigger}`
          : personName(started_by.person ?? '')
      }
    />
  );
}

function StepRow({ id, tool, status, call_id, approval_id }: Step): ReactNode {
  return (
    <li className="row spread">
      <span>
        <strong>{id}</strong> <Untrusted code text={tool} />
      </span>
      <span className="row">
        {status === 'awaiting_approval' && approval_id && (
          <Link href={`/approvals/${approval_id}`}>Proposal</Link>
        )}
        {call_id && <Link href={`/activity/${call_id}`}>Call</Link>}
        <RunChip status={status} />
      </span>
    </li>
  );
}

function RunDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  return (
    <Dialog wide title="Run" onClose={onClose}>
      <Loaded query={useApi('workflows.runs.get', { id }, { refetchInterval: FRESH_MS })}>
        {(run) => (
          <>
            <Facts
              facts={{
                Status: <RunChip status={run.status} />,
                Workflow: run.workflow,
                'Started by': <StartedBy run={run} />,
                Started: exactTime(run.started_at),
                Ended: run.ended_at && exactTime(run.ended_at),
              }}
            />
            {run.error && <Notice tone="amber" text={run.error.why} />}
            {run.steps.length > 0 && (
              <ol className="prospects" aria-label="Steps" tabIndex={0}>
                {run.steps.map((step) => (
                  <StepRow key={step.id} {...step} />
                ))}
              </ol>
            )}
            {run.input !== undefined && (
              <Disclosure summary="Input">
                <UntrustedJson label="Input" value={run.input} />
              </Disclosure>
            )}
            {!run.ended_at && (
              <div className="form-actions">
                <ActionButton
                  label="Cancel this run"
                  operation="workflows.runs.cancel"
                  input={{ id }}
                  done="Run cancelled"
                />
              </div>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function Runs(filter: { workflow?: string; trigger?: string }): ReactNode {
  const [opened, open] = useState<string>();
  const [isLive, setLive] = useState(true);
  const runs = usePaged(
    'workflows.runs.list',
    { ...filter, limit: 50 },
    { refetchInterval: isLive ? FRESH_MS : undefined },
  );
  // Each reading takes in every page, so only the first page is kept fresh.
  const more = runs.more && {
    ...runs.more,
    load() {
      setLive(false);
      runs.more?.load();
    },
  };
  const columns: Column<WorkflowRun>[] = [
    {
      header: 'Run',
      cell: ({ id, workflow, agent, started_at }) => (
        <>
          <button className="row-link" onClick={() => open(id)}>
            {workflow ?? `Handed to ${agent}`}
          </button>
          <small>
            <RelativeTime time={started_at} />
          </small>
        </>
      ),
    },
    { header: 'Started by', hideOnPhone: true, cell: (run) => <StartedBy run={run} /> },
    statusColumn(({ status }) => <RunChip status={status} />),
  ];
  return (
    <TableCard
      label="Runs"
      query={{ ...runs, more }}
      columns={columns}
      empty={
        <Empty icon={History} title="No runs yet">
          Runs stay here for 30 days.
        </Empty>
      }
    >
      {opened && <RunDialog id={opened} onClose={() => open(undefined)} />}
    </TableCard>
  );
}
