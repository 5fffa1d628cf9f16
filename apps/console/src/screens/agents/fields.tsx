import { REPRESENT_LEVEL } from '@toolgate/contracts/primitives';
import type { Agent } from '@toolgate/contracts/workspace';
import type { ReactNode } from 'react';
import { useAll } from '../../api/hooks';
import { optionOf } from '../../api/session';
import { CheckboxGroup, Chip, Select, TextField, type Option } from '../../ui';

export const levelWords = (level: number): string =>
  level < REPRESENT_LEVEL
    ? 'Changes wait, unless it has earned the tool'
    : 'Changes without a risk run at once';

const LEVELS = [1, 2, 3, 4, 5].map((level): Option => [
  `${level}`,
  `Level ${level}: ${levelWords(level).toLowerCase()}`,
]);

export function AgentChip({ agent }: { agent: Agent }): ReactNode {
  return agent.enabled ? <Chip tone="green">On</Chip> : <Chip>Off</Chip>;
}

export function AgentFields({ agent }: { agent?: Agent }): ReactNode {
  const people = useAll('people.list', {}).data;
  const known = new Set(people?.map(({ id }) => id));
  const removed = people ? (agent?.acts_for ?? []).filter((id) => !known.has(id)) : [];
  const options = [
    ...(people ?? []).map(optionOf),
    ...removed.map((id): Option => [id, `${id} (removed)`]),
  ];
  return (
    <>
      <TextField label="Name" name="name" defaultValue={agent?.name} />
      <Select label="Level" name="level" options={LEVELS} defaultValue={agent?.level} />
      <CheckboxGroup
        label="Acts for"
        hint="With nobody ticked, it works unattended, and owners and admins answer for it."
        name="acts_for"
        options={options}
        defaultValue={agent?.acts_for}
      />
    </>
  );
}
