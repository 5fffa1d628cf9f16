import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button } from './button';
import { Form, type FormProps, type Send } from './form';
import type { Values } from './values';

export interface Heading {
  title: ReactNode;
  description?: ReactNode;
  wide?: boolean;
}

/** Open for as long as it is rendered. A stray click outside does not close it. */
export function Dialog({
  title,
  description,
  wide,
  onClose,
  children,
}: Heading & { onClose(): void; children: ReactNode }): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Radix's own overlay adds a style element, which the content security policy forbids. */}
        <div className="overlay">
          <Radix.Content
            className={wide ? 'dialog stack wide' : 'dialog stack'}
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener?.focus()}
            {...(!description && { 'aria-describedby': undefined })}
          >
            <header>
              <Radix.Title>{title}</Radix.Title>
              {description && (
                <Radix.Description className="muted">{description}</Radix.Description>
              )}
            </header>
            {children}
            <span className="dialog-close">
              <Button variant="quiet" small icon={X} aria-label="Close" onClick={onClose} />
            </span>
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

type FormDialogProps = Heading & Omit<FormProps, 'onCancel'>;

/** A form in a dialog, which closes once `onSubmit` succeeds. With no fields, a confirmation. */
export function FormDialog(props: FormDialogProps & { onClose(): void }): ReactNode {
  async function submit(values: Values, send: Send): Promise<void> {
    await props.onSubmit(values, send);
    props.onClose();
  }
  return (
    <Dialog {...props}>
      <Form {...props} onCancel={props.onClose} onSubmit={submit} />
    </Dialog>
  );
}

export interface Opener {
  label: string;
  button?: Parameters<typeof Button>[0];
}

/** A button, and the dialog that it opens. */
export function OpenButton({
  label,
  button,
  children,
}: Opener & { children(close: () => void): ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

type DialogButtonProps = Opener & Partial<FormDialogProps> & Pick<FormProps, 'onSubmit'>;

/** A button that opens a `FormDialog`. Its label is the default for `title` and `submit`. */
export function DialogButton({ label, button, ...dialog }: DialogButtonProps): ReactNode {
  return (
    <OpenButton label={label} button={button}>
      {(close) => <FormDialog title={label} submit={label} {...dialog} onClose={close} />}
    </OpenButton>
  );
}

/** For a row's button that removes or ends something, and so asks first. */
export function ConfirmButton({ button, ...dialog }: DialogButtonProps): ReactNode {
  return <DialogButton danger {...dialog} button={{ small: true, ...button }} />;
}
