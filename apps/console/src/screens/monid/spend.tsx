import type { Input } from '@toolgate/client';
import type { BillingSettings, Spend } from '@toolgate/contracts/billing';
import { formatMicros } from '@toolgate/wording';
import { ChartBar, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { BASE_URL } from '../../api/client';
import { useAll, useApi } from '../../api/hooks';
import { nameOf, useMe } from '../../api/session';
import {
  Card,
  DialogButton,
  Disclosure,
  EditButton,
  Empty,
  LinkButton,
  Loaded,
  Stat,
  TextField,
  type Values,
} from '../../ui';
import { SpendChart } from './chart';

const DOLLARS = { type: 'number', min: 0, step: 'any' } as const;
const OF_AGENT = 'agent.';

function limitsIn(values: Values): Input<'billing.settings.update'> {
  const budgets = [...values.data.keys()]
    .filter((field) => field.startsWith(OF_AGENT))
    .map((field) => [field.slice(OF_AGENT.length), values.number(field) ?? null] as const);
  return {
    max_call_usd: values.number('cap'),
    monthly_budget_usd: values.number('budget') ?? null,
    agent_budgets_usd: Object.fromEntries(budgets),
  };
}

function LimitFields({
  max_call_usd,
  monthly_budget_usd,
  agent_budgets_usd,
}: BillingSettings): ReactNode {
  const agents = useAll('agents.list', {}).data ?? [];
  const budgets = new Map(Object.entries(agent_budgets_usd));
  return (
    <>
      <TextField
        label="Cap per call, in dollars"
        name="cap"
        {...DOLLARS}
        required
        defaultValue={max_call_usd}
        hint="A call that could cost more does not run."
      />
      <TextField
        label="Monthly budget, in dollars"
        name="budget"
        {...DOLLARS}
        placeholder="None"
        defaultValue={monthly_budget_usd}
      />
      <Disclosure summary="Each agent’s monthly budget">
        {agents.map((agent) => (
          <TextField
            key={agent.id}
            label={nameOf(agent)}
            name={OF_AGENT + agent.id}
            {...DOLLARS}
            placeholder="None"
            defaultValue={budgets.get(agent.id)}
          />
        ))}
      </Disclosure>
    </>
  );
}

function OwnersActions(): ReactNode {
  return (
    <>
      <EditButton
        label="Cap and budgets"
        title="Cap and budgets"
        done="Cap and budgets saved"
        read="billing.settings.get"
        write="billing.settings.update"
        target={{}}
        fieldsIn={limitsIn}
      >
        {(settings) => <LimitFields {...settings} />}
      </EditButton>
      <DialogButton
        label="Add credits"
        button={{ small: true }}
        description="Credits are what Toolgate lets agents spend. They put no money in your Monid account."
        submit="Add"
        done="Credits added"
        onSubmit={(values, send) =>
          send('billing.grant', { amount_usd: values.number('amount') ?? 0 })
        }
      >
        <TextField label="Amount, in dollars" name="amount" {...DOLLARS} required />
      </DialogButton>
    </>
  );
}

function Month(spend: Spend): ReactNode {
  const { isOwner } = useMe();
  const { monthly_budget_micros: budget, reserved_micros: reserved } = spend;
  const month = new Date(spend.month).toLocaleDateString('en', {
    month: 'long',
    year: 'numeric',
    timeZone: 'UTC',
  });
  const actions = (
    <>
      <LinkButton small icon={Download} href={`${BASE_URL}/v1/billing/export`} download>
        CSV
      </LinkButton>
      {isOwner && <OwnersActions />}
    </>
  );
  return (
    <>
      <div className="columns stats">
        <Stat
          label="Spent this month"
          value={formatMicros(spend.month_spent_micros)}
          hint={
            budget === undefined ? 'No monthly budget' : `Of a budget of ${formatMicros(budget)}`
          }
        />
        <Stat
          label="Credits"
          value={formatMicros(spend.credits_micros)}
          hint={reserved > 0 ? `${formatMicros(reserved)} more is reserved` : 'Left to spend'}
        />
        <Stat
          label="Cap per call"
          value={formatMicros(spend.max_call_micros)}
          hint="Dearer calls are refused"
        />
      </div>
      <Card title={`Spend in ${month}`} actions={actions}>
        {spend.by_endpoint.length === 0 ? (
          <Empty icon={ChartBar} title="Nothing spent yet this month" />
        ) : (
          <div className="charts">
            <SpendChart
              title="By endpoint"
              bars={spend.by_endpoint.map((sum) => ({ ...sum, name: sum.endpoint }))}
            />
            <SpendChart
              title="By agent"
              bars={spend.by_agent.map((sum) => ({ ...sum, name: sum.agent }))}
            />
          </div>
        )}
      </Card>
    </>
  );
}

export function Spending(): ReactNode {
  return <Loaded query={useApi('billing.spend', {})}>{(spend) => <Month {...spend} />}</Loaded>;
}
