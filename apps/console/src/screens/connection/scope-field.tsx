import { useState, type ReactNode } from 'react';
import { useAll } from '../../api/hooks';
import { optionOf } from '../../api/session';
import { CheckboxGroup, Select, type Option, type Values } from '../../ui';

const ROLES: Option[] = [
  ['owner', 'Owners'],
  ['admin', 'Admins'],
  ['member', 'Members'],
];

const WORDS = {
  agents: { label: 'Agents', open: 'Every agent', list: 'agents.list' },
  people: { label: 'Acting for', open: 'Anyone, or unattended', list: 'people.list' },
  approvers: {
    label: 'Approvers',
    open: 'The call’s person, or else owners and admins',
    list: 'people.list',
  },
} as const;

/** A list of who is admitted. Without one, the default holds. */
export function ScopeField({
  name,
  value,
}: {
  name: keyof typeof WORDS;
  value?: string[];
}): ReactNode {
  const { label, open, list } = WORDS[name];
  const [isLimited, setLimited] = useState(value !== undefined);
  const known = useAll(list, {}).data ?? [];
  const options = [...(list === 'people.list' ? ROLES : []), ...known.map(optionOf)];
  return (
    <div className="stack tight">
      <Select
        label={label}
        name={`${name}.limited`}
        options={[
          ['', open],
          ['yes', 'Only some'],
        ]}
        value={isLimited ? 'yes' : ''}
        onChange={({ target }) => setLimited(target.value !== '')}
      />
      {isLimited && (
        <CheckboxGroup
          label="Only these"
          name={name}
          options={[...new Map(options)]}
          defaultValue={value}
        />
      )}
    </div>
  );
}

export function scopeIn(values: Values, name: keyof typeof WORDS): string[] | null {
  return values.optional(`${name}.limited`) ? values.all(name) : null;
}
