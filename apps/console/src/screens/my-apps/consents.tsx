import type { KeyConsent } from '@toolgate/contracts/workspace';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { change, useAll } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  Chip,
  ConfirmButton,
  DialogButton,
  Empty,
  RelativeTime,
  SmallPrint,
  TableCard,
  Untrusted,
  type Column,
} from '../../ui';

function Answer({ consent }: { consent: KeyConsent }): ReactNode {
  const { agent, key, made_by, allowed } = consent;
  if (made_by === useMe().id) return <Chip tone="green">Your own</Chip>;
  return allowed ? (
    <ConfirmButton
      label="Withdraw"
      title="Keep this key from your accounts?"
      description="The agent can still use the workspace’s shared apps."
      done="Consent withdrawn"
      onSubmit={() => change('consents.withdraw', { agent, key })}
    />
  ) : (
    <DialogButton
      label="Allow"
      button={{ small: true }}
      title="Let this key read and change your accounts?"
      description={`Whoever has it, ${made_by ?? 'the operator'} included, can then read from them and make changes in them as you, such as sending, editing and deleting.`}
      done="Key allowed"
      onSubmit={() => change('consents.give', { agent, key })}
    />
  );
}

const COLUMNS: Column<KeyConsent>[] = [
  {
    header: 'Agent',
    cell: ({ agent, key, made_by }) => (
      <>
        <Untrusted text={agent} />
        <SmallPrint text={made_by ? `${key}, made by ${made_by}` : key} />
      </>
    ),
  },
  {
    header: 'Made',
    width: '9rem',
    hideOnPhone: true,
    cell: ({ created_at }) => created_at && <RelativeTime time={created_at} />,
  },
  {
    header: 'Consent',
    alignEnd: true,
    width: '8rem',
    cell: (consent) => <Answer consent={consent} />,
  },
];

export function Consents(): ReactNode {
  return (
    <TableCard
      title="Keys that act for you"
      description="Only those that you allow can read and change your own accounts and personal connections."
      query={useAll('consents.list', {})}
      columns={COLUMNS}
      rowKey={({ agent, key }) => `${agent} ${key}`}
      empty={<Empty icon={KeyRound} title="No agent with a key acts for you" />}
    />
  );
}
