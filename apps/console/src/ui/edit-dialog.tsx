import type { Input, OperationName, Output } from '@toolgate/client';
import type { ReactNode } from 'react';
import { Dialog, FormDialog, OpenButton, type Heading, type Opener } from './dialog';
import { EditForm, type EditProps } from './edit-form';
import type { FormProps } from './form';

type Props<Read extends OperationName, Write extends OperationName> = Heading &
  Omit<EditProps<Read, Write>, 'onCancel' | 'onSaved'>;

/** An `EditForm` in a dialog, which closes once it has saved. */
export function EditDialog<Read extends OperationName, Write extends OperationName>(
  props: Props<Read, Write> & { onClose(): void },
): ReactNode {
  return (
    <Dialog {...props}>
      <EditForm {...props} onCancel={props.onClose} onSaved={props.onClose} />
    </Dialog>
  );
}

/** An `EditDialog`. With no `target` it shows the same fields empty, and sends them to `onAdd`. */
export function AddOrEditDialog<Read extends OperationName, Write extends OperationName>(
  props: Omit<Props<Read, Write>, 'target' | 'children'> & {
    target?: Input<Read>;
    onAdd: FormProps['onSubmit'];
    onClose(): void;
    children(setting?: Output<Read>): ReactNode;
  },
): ReactNode {
  const { target, onAdd, children } = props;
  if (target) return <EditDialog {...props} target={target} />;
  return (
    <FormDialog submit="Save" {...props} onSubmit={onAdd}>
      {children()}
    </FormDialog>
  );
}

/** A small button that opens an `EditDialog`. */
export function EditButton<Read extends OperationName, Write extends OperationName>({
  label,
  button,
  ...dialog
}: Props<Read, Write> & Opener): ReactNode {
  return (
    <OpenButton label={label} button={{ small: true, ...button }}>
      {(close) => <EditDialog {...dialog} onClose={close} />}
    </OpenButton>
  );
}
