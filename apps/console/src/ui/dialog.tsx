import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button } from './button';
import { Form, type FormProps } from './form';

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
            className={wide ? 'dialog wide' : 'dialog'}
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

/** A form in a dialog, which closes once `onSubmit` succeeds. With no fields, a confirmation. */
export function FormDialog({
  title,
  description,
  wide,
  onClose,
  onSubmit,
  ...form
}: Heading & Omit<FormProps, 'onCancel'> & { onClose(): void }): ReactNode {
  return (
    <Dialog title={title} description={description} wide={wide} onClose={onClose}>
      <Form
        {...form}
        onCancel={onClose}
        onSubmit={async (values, send) => {
          await onSubmit(values, send);
          onClose();
        }}
      />
    </Dialog>
  );
}

export interface Opener {
  label: ReactNode;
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

/** A button that opens a `FormDialog`. */
export function DialogButton({
  label,
  button,
  ...dialog
}: Opener & Heading & Omit<FormProps, 'onCancel'>): ReactNode {
  return (
    <OpenButton label={label} button={button}>
      {(close) => <FormDialog {...dialog} onClose={close} />}
    </OpenButton>
  );
}

/** For a row's button that removes or ends something, and so asks first. */
export function ConfirmButton(
  props: Omit<Parameters<typeof DialogButton>[0], 'submit'> & { label: string; submit?: string },
): ReactNode {
  const button = { small: true, ...props.button };
  return <DialogButton danger submit={props.label} {...props} button={button} />;
}
