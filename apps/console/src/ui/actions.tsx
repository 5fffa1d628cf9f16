import type { Input, OperationName, Output } from '@toolgate/client';
import type { ComponentProps, ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client, queries } from '../api/client';
import { useAction } from '../api/hooks';
import { Button } from './button';
import { DialogButton } from './dialog';

interface ActionProps<Name extends OperationName> extends ComponentProps<typeof Button> {
  label: string;
  operation: Name;
  input: Input<Name>;
  /** A toast for when it succeeds. */
  done?: string;
  onDone?(output: Output<Name>): void;
}

/** A button that runs one operation, with no question asked. */
export function ActionButton<Name extends OperationName>(props: ActionProps<Name>): ReactNode {
  const { label, operation, input, done, onDone, ...button } = props;
  const action = useAction(operation, done);
  const run = (): void => action.mutate(input, { onSuccess: onDone });
  return (
    <Button {...button} busy={action.isPending} onClick={run}>
      {label}
    </Button>
  );
}

/** Removes what the page is about, and leaves for its list without reading the page again. */
export function RemoveButton({
  operation,
  id,
  leaveFor,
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
  return <DialogButton label="Remove" danger onSubmit={remove} {...dialog} />;
}
