import type { Input, OperationName } from '@toolgate/client';
import type { ComponentProps, ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client, queries } from '../api/client';
import { useAction } from '../api/hooks';
import { Button } from './button';
import { DialogButton } from './dialog';

/** A button that runs one operation, with no question asked. `done` is its toast. */
export function ActionButton<Name extends OperationName>({
  operation,
  input,
  done,
  ...button
}: { operation: Name; input: Input<Name>; done: string } & ComponentProps<
  typeof Button
>): ReactNode {
  const action = useAction(operation, done);
  return <Button {...button} busy={action.isPending} onClick={() => action.mutate(input)} />;
}

/** Removes what the page is about, and leaves for its list without reading the page again. */
export function RemoveButton({
  operation,
  id,
  leaveFor,
  submit = 'Remove',
  ...dialog
}: {
  operation: `${'agents' | 'connections' | 'triggers' | 'workflows'}.remove`;
  id: string;
  leaveFor: string;
  title: ReactNode;
  description: string;
  submit?: string;
  done: string;
}): ReactNode {
  const [, go] = useLocation();
  async function remove(): Promise<void> {
    await client.run(operation, { id });
    await queries.invalidateQueries({ refetchType: 'none' });
    go(leaveFor);
  }
  return <DialogButton label="Remove" submit={submit} danger onSubmit={remove} {...dialog} />;
}
