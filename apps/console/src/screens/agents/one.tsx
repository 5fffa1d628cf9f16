import type { Input } from '@toolgate/client';
import type { Agent } from '@toolgate/contracts/workspace';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useAction, useAll, useApi } from '../../api/hooks';
import { nameOf, optionOf, useMe } from '../../api/session';
import {
  Card,
  EditForm,
  LinkButton,
  Loaded,
  Page,
  RemoveButton,
  Select,
  Switch,
  Tabs,
  type Values,
} from '../../ui';
import { LimitFields, limitsIn } from '../limit-fields';
import { Autonomy } from './autonomy';
import { AgentChip, AgentFields, levelWords } from './fields';
import { AgentGuide } from './guide';
import { Keys } from './keys';
import { Tester } from './tester';
import { SentTools } from './tools';

const settingsIn = (values: Values): Partial<Input<'agents.update'>> => ({
  name: values.optional('name') ?? null,
  level: values.number('level'),
  acts_for: values.all('acts_for'),
  team: values.optional('team') ?? null,
  limits: limitsIn(values),
});

function AgentSettings({ agent }: { agent: Agent }): ReactNode {
  const { id } = agent;

  const update = useAction('agents.update');
  const teams = useAll('teams.list', {}).data ?? [];

  return (
    <>
      <Card>
        <Switch
          label="Switched on"
          hint="When off, every call of this agent is refused at once."
          checked={agent.enabled}
          onChange={(enabled) => update.mutate({ id, enabled })}
        />
      </Card>
      <Card>
        <EditForm
          read="agents.get"
          write="agents.update"
          target={{ id }}
          fieldsIn={settingsIn}
          done="Saved"
        >
          {(saved) => (
            <>
              <AgentFields agent={saved} />
              <div className="columns">
                <Select
                  label="Team"
                  name="team"
                  defaultValue={saved.team}
                  options={[['', 'None'], ...teams.map(optionOf)]}
                />
                <LimitFields limits={saved.limits} whenEmpty="No limit" />
              </div>
            </>
          )}
        </EditForm>
      </Card>
      <Card
        title="Remove this agent"
        description="Its keys stop working. Its calls stay on record."
        actions={
          <RemoveButton
            operation="agents.remove"
            id={id}
            leaveFor="/agents"
            title="Remove this agent?"
            description="This cannot be undone."
            submit="Remove agent"
            done="Agent removed"
          />
        }
      />
    </>
  );
}

export default function OneAgent(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const hidden = !useMe().isAdmin;
  const query = useApi('agents.get', { id });
  const found = query.data;
  return (
    <Page
      title={found ? nameOf(found) : id}
      status={found && <AgentChip agent={found} />}
      description={found && `Level ${found.level}. ${levelWords(found.level)}.`}
      actions={<LinkButton to={`/activity?agent=${id}`}>See its activity</LinkButton>}
      back={{ to: '/agents', label: 'Agents' }}
      narrow
    >
      <Loaded query={query}>
        {(agent) => (
          <Tabs
            label="Agent"
            tabs={[
              {
                id: 'settings',
                label: 'Settings',
                content: <AgentSettings agent={agent} />,
                hidden,
              },
              { id: 'tools', label: 'Tools', content: <SentTools agent={agent} /> },
              {
                id: 'keys',
                label: 'Keys',
                content: <Keys id={id} />,
                hidden: hidden || Boolean(agent.connected_app),
              },
              { id: 'record', label: 'Track record', content: <Autonomy id={id} />, hidden },
              { id: 'guide', label: 'Guide', content: <AgentGuide id={id} />, hidden },
              { id: 'test', label: 'Test a call', content: <Tester agent={agent} />, hidden },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
