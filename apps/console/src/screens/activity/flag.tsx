import type { Activity } from '@toolgate/contracts/audit';
import type { ReactNode } from 'react';
import { Chip, DialogButton } from '../../ui';

export function FlagCall({ call }: { call: Activity }): ReactNode {
  if (call.flagged) return <Chip tone="red">Flagged as wrong</Chip>;
  if (call.sent_at === undefined || call.ended_at === undefined) return null;
  return (
    <DialogButton
      label="Flag as wrong"
      title="Flag this call as wrong?"
      description="If its agent has earned the right to run this tool unattended, that ends. The call is not undone, and the flag stays."
      submit="Flag call"
      danger
      done="Call flagged"
      onSubmit={(_, send) => send('activity.flag', { id: call.id })}
    />
  );
}
