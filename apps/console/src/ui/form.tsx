import { useMutation } from '@tanstack/react-query';
import { newIdempotencyKey } from '@toolgate/client';
import { useRef, type ReactNode } from 'react';
import { formError, problemOf } from '../api/client';
import { change } from '../api/hooks';
import { Button } from './button';
import { Conflict, ConflictNotice } from './conflict';
import { ProblemNotice } from './states';
import { toast } from './toast';
import { Values } from './values';

/** `change`, under the form's idempotency key: sent again after a lost answer, it is done once. */
export type Send = typeof change;

export interface FormProps {
  /** The words on its button. */
  submit: string;
  danger?: boolean;
  /** A toast for when it succeeds. */
  done?: string;
  onSubmit(values: Values, send: Send): Promise<unknown>;
  onCancel?(): void;
  /** For whatever may change a field. */
  onTouch?(): void;
  children?: ReactNode;
}

/** A long form can be sent with Enter from a field far above its error. */
const bringIntoView = (element: HTMLElement | null): void =>
  void element?.scrollIntoView({ block: 'nearest' });

/** Keeps its idempotency key until the form succeeds, or the person is told that it may have. */
function useSubmit(onSubmit: FormProps['onSubmit']): (values: Values) => Promise<void> {
  const key = useRef<string>(undefined);
  return async (values) => {
    const prefix = (key.current ??= newIdempotencyKey());
    const send: Send = (name, input, options) =>
      change(name, input, { ...options, idempotencyKey: `${prefix}.${name}` }).catch(
        (error: unknown) => {
          const { code } = problemOf(error);
          if (code !== 'idempotency_conflict' && code !== 'outcome_unknown') throw error;
          key.current = undefined;
          throw formError(
            'This form was sent before, and that may have taken effect.',
            'Check whether it did before you send it again.',
          );
        },
      );
    await onSubmit(values, send);
    key.current = undefined;
  };
}

/** If `onSubmit` fails, it says why and what to do, and keeps what was typed. */
export function Form(props: FormProps): ReactNode {
  const { submit, danger, done, onSubmit, onCancel, onTouch, children } = props;
  // `isPending` is true only from the next render, and a second click can come before that.
  const isSending = useRef(false);
  const { error, isPending, mutate, reset } = useMutation({
    mutationFn: useSubmit(onSubmit),
    onSuccess: () => done && toast(done),
    onSettled: () => void (isSending.current = false),
    // The values may hold a secret.
    gcTime: 0,
  });
  function discard(conflict: Conflict): void {
    reset();
    conflict.discardDraft();
  }
  return (
    <form
      className="stack"
      onChange={onTouch}
      onClick={onTouch}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (isSending.current) return;
        isSending.current = true;
        mutate(new Values(new FormData(event.currentTarget)));
      }}
    >
      {children}
      {error && (
        <div ref={bringIntoView}>
          {error instanceof Conflict ? (
            <ConflictNotice conflict={error} onDiscard={() => discard(error)} />
          ) : (
            <ProblemNotice error={error} />
          )}
        </div>
      )}
      <div className="form-actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={isPending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
