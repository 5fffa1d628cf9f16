import { describeUnjudged, type Replay } from '@toolgate/contracts';
import type { ReactNode } from 'react';
import { BASE_PATH } from '../api/client';
import { Table, Untrusted, type Column } from '../ui';

type Row = Replay['changes'][number];

/** A dialog has room for this many. The rows with the most calls come first. */
const MAX_ROWS = 20;

const WAS = { run: 'Ran', wait: 'Waited', refuse: 'Was refused' };
const WOULD = { run: 'would run', wait: 'would wait', refuse: 'would be refused' };

const COLUMNS: Column<Row>[] = [
  { header: 'Agent', cell: ({ agent }) => agent },
  { header: 'Tool', cell: ({ tool }) => <Untrusted code text={tool} /> },
  { header: 'Change', cell: ({ from, to }) => `${WAS[from]}, ${WOULD[to]}` },
  { header: 'Calls', width: '5rem', alignEnd: true, cell: ({ calls }) => calls.toLocaleString() },
  {
    header: 'Example',
    width: '6rem',
    hideOnPhone: true,
    cell: ({ examples: [id] }) =>
      id && (
        <a href={`${BASE_PATH}/activity/${id}`} target="_blank" rel="noreferrer">
          Open
        </a>
      ),
  },
];

export function ReplayTable({ replay }: { replay: Replay }): ReactNode {
  const { calls, changed, changes } = replay;
  return (
    <>
      <p>
        {changed.toLocaleString()} of {calls.toLocaleString()} past calls would get another verdict.
        {changes.length > MAX_ROWS && ` The ${MAX_ROWS} largest groups are shown.`}
        {describeUnjudged(replay).map((sentence) => ` ${sentence}`)}
      </p>
      <Table
        label="What would change"
        rows={changes.slice(0, MAX_ROWS)}
        columns={COLUMNS}
        rowKey={({ agent, tool, from, to, code }) => [agent, tool, from, to, code].join(' ')}
        empty={null}
      />
    </>
  );
}
