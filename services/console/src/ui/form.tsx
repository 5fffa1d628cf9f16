import { useMutation } from '@tanstack/react-query';
import { isJsonObject, parseExact, type JsonObject } from '@toolgate/contracts';
import type { ReactNode } from 'react';
import { mistake } from '../api/client';
import { Button } from './button';
import { ProblemNotice } from './states';
import { toast } from './toast';

/** What a form's fields hold, by their names. */
export class Values {
  constructor(readonly data: FormData) {}

  /** Exactly as typed, for passwords. */
  raw(name: string): string {
    return String(this.data.get(name) ?? '');
  }

  text(name: string): string {
    return this.raw(name).trim();
  }

  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  number(name: string): number | undefined {
    return this.text(name) === '' ? undefined : Number(this.text(name));
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  all(name: string): string[] {
    return this.data.getAll(name).map(String);
  }

  /** The words of a field, parted by commas or spaces. */
  list(name: string): string[] {
    return this.text(name).match(/[^\s,]+/g) ?? [];
  }

  lines(name: string): string[] {
    return this.text(name)
      .split('\n')
      .filter((line) => line.trim() !== '');
  }

  file(name: string): File | undefined {
    const file = this.data.get(name);
    return file instanceof File && file.name !== '' ? file : undefined;
  }

  /** Numbers keep all their digits. */
  json(name: string): JsonObject {
    let value: unknown;
    try {
      value = parseExact(this.text(name) || '{}');
    } catch (error) {
      throw mistake(`This is not valid JSON: ${(error as Error).message}`);
    }
    if (!isJsonObject(value)) throw mistake('This must be a JSON object, in braces.');
    return value;
  }
}

export interface FormProps {
  /** The words on its button. */
  submit: string;
  danger?: boolean;
  /** A toast for when it succeeds. */
  done?: string;
  onSubmit(values: Values): Promise<unknown>;
  onCancel?(): void;
  children?: ReactNode;
}

/** A long form can be sent with Enter from a field far above its error. */
const bringIntoView = (element: HTMLElement | null): void =>
  void element?.scrollIntoView({ block: 'nearest' });

/** If `onSubmit` fails, it says why and what to do, and keeps what was typed. */
export function Form({ submit, danger, done, onSubmit, onCancel, children }: FormProps): ReactNode {
  const sending = useMutation({
    mutationFn: onSubmit,
    onSuccess: () => done && toast(done),
    // The values may hold a secret.
    gcTime: 0,
  });
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!sending.isPending) sending.mutate(new Values(new FormData(event.currentTarget)));
      }}
    >
      {children}
      {sending.error && (
        <div ref={bringIntoView}>
          <ProblemNotice error={sending.error} />
        </div>
      )}
      <div className="form-actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={sending.isPending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
