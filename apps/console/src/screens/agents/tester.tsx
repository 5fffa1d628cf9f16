import type { CheckOutcome, Explanation } from '@toolgate/contracts/policy';
import type { Agent } from '@toolgate/contracts/workspace';
import { formatMicros } from '@toolgate/wording';
import { useId, useState, type ReactNode } from 'react';
import { client } from '../../api/client';
import { useApi } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  Card,
  Form,
  Notice,
  Select,
  SmallPrint,
  StatusChip,
  TableCard,
  TextArea,
  TextField,
  type Column,
  type Option,
  type Status,
  type Values,
} from '../../ui';

const VERDICTS: Record<Explanation['verdict'], Status> = {
  run: ['It would run at once', 'green'],
  wait: ['It would wait for a person', 'amber'],
  refuse: ['It would be refused', 'red'],
};

const OUTCOMES: Record<CheckOutcome['outcome'], Status> = {
  pass: ['Passes', 'green'],
  wait: ['Waits', 'amber'],
  refuse: ['Refuses', 'red'],
  not_reached: ['Not reached', 'neutral'],
};

const COLUMNS: Column<CheckOutcome>[] = [
  {
    header: 'Check',
    cell: ({ check, why, setting }) => (
      <>
        {check.replaceAll('_', ' ')}
        <SmallPrint text={why} />
        <SmallPrint code text={setting} />
      </>
    ),
  },
  {
    header: 'Outcome',
    width: '8.5rem',
    alignEnd: true,
    cell: ({ outcome }) => <StatusChip status={OUTCOMES[outcome]} />,
  },
];

export function Verdict({ verdict, checks, error, cost }: Explanation): ReactNode {
  const [words, tone] = VERDICTS[verdict];
  const why = error
    ? `${error.why} ${error.next_step}`
    : checks.find(({ outcome }) => outcome === 'wait')?.why;
  return (
    <>
      <Notice tone={tone} title={words} text={why}>
        {cost && ` It costs at most ${formatMicros(cost.quoted_micros)}.`}
      </Notice>
      <TableCard label="Checks" rows={checks} columns={COLUMNS} rowKey={({ check }) => check} />
    </>
  );
}

export function Tester({ agent: { id, acts_for } }: { agent: Agent }): ReactNode {
  const suggestions = useId();
  const personName = useNames('people.list');
  const tools = useApi('agents.tools', { id }).data?.items;
  const [explanation, setExplanation] = useState<Explanation>();

  async function check(values: Values): Promise<void> {
    setExplanation(undefined);
    const call = {
      tool: values.text('tool'),
      arguments: values.json('arguments'),
      on_behalf_of: values.optional('person'),
    };
    setExplanation(await client.run('agents.check', { id, ...call }));
  }

  return (
    <>
      <Card
        title="Would this call run?"
        description="It goes through every check. Nothing is sent or counted."
      >
        <Form submit="Check the call" onSubmit={check}>
          <TextField label="Tool" name="tool" list={suggestions} required />
          <datalist id={suggestions}>
            {tools?.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          {acts_for.length > 1 && (
            <Select
              label="For"
              name="person"
              options={acts_for.map((person): Option => [person, personName(person)])}
            />
          )}
          <TextArea label="Arguments" name="arguments" code defaultValue="{}" />
        </Form>
      </Card>
      {explanation && <Verdict {...explanation} />}
    </>
  );
}
