import type { OperationName } from '@toolgate/client';
import type { ReactNode } from 'react';
import { Dialog, OpenButton, type Heading, type Opener } from './dialog';
import { EditForm, type EditProps } from './edit-form';

type Props<Read extends OperationName, Write extends OperationName> = Heading &
  Omit<EditProps<Read, Write>, 'onCancel' | 'onSaved'>;

/** An `EditForm` in a dialog, which closes once it has saved. */
export function EditDialog<Read extends OperationName, Write extends OperationName>({
  title,
  description,
  wide,
  onClose,
  ...form
}: Props<Read, Write> & { onClose(): void }): ReactNode {
  return (
    <Dialog title={title} description={description} wide={wide} onClose={onClose}>
      <EditForm {...form} onCancel={onClose} onSaved={onClose} />
    </Dialog>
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
