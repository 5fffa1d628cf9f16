import type { Agent } from '@toolgate/contracts/workspace';
import type { ReactNode } from 'react';
import { TextField, type Values } from '../ui';

type Limits = Agent['limits'];

export function LimitFields({
  limits,
  whenEmpty,
}: {
  limits: Limits;
  whenEmpty: string;
}): ReactNode {
  const count = { type: 'number', min: 1, placeholder: whenEmpty };
  return (
    <>
      <TextField
        label="Calls a minute"
        name="per_minute"
        {...count}
        defaultValue={limits.per_minute}
      />
      <TextField label="Calls a day" name="per_day" {...count} defaultValue={limits.per_day} />
    </>
  );
}

export function limitsIn(values: Values): Record<keyof Limits, number | null> {
  return {
    per_minute: values.number('per_minute') ?? null,
    per_day: values.number('per_day') ?? null,
  };
}
