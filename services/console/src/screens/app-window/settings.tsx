import type { AppView, ConnectionPolicy, SessionMode } from '@toolgate/contracts';
import { useState, type ReactNode } from 'react';
import { change, useAction, useApi } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  ActionButton,
  Button,
  Card,
  Form,
  Loaded,
  RemoveButton,
  Select,
  TextArea,
  TextField,
  toast,
  Untrusted,
  type Values,
} from '../../ui';
import { AllowPersonalData, RequestConsent } from '../integrations/next-action';
import { ReconnectDialog } from '../integrations/setup/connect-dialog';
import { LimitFields, limitsIn } from '../limit-fields';
import type { Opened } from './opened';
import { ScopeField, scopeIn } from './scope-field';

const SESSION_MODES = [
  ['per_caller', 'A session for each caller'],
  ['shared', 'One session for everybody'],
] as const;

function SetupCard({ card, connection }: Opened): ReactNode {
  const { id } = connection;
  const { isOwner } = useMe();
  const [isOpen, setOpen] = useState(false);
  const refreshing = useAction('connections.refresh');
  const mayReplace =
    connection.kind !== 'knowledge_base' &&
    (isOwner || !['github', 'jira'].includes(connection.kind));
  const refresh = (): void =>
    refreshing.mutate(
      { id },
      {
        onSuccess: ({ failure, tools }) =>
          failure
            ? toast('It cannot be reached', { detail: failure, isFailure: true })
            : toast(`It has ${tools} tools`),
      },
    );
  const save = (values: Values): Promise<unknown> =>
    change('connections.update', {
      id,
      name: values.text('name'),
      timeout_seconds: values.number('timeout'),
      session: values.optional('session') as SessionMode | undefined,
    });
  return (
    <Card
      title="Connection"
      description={<Untrusted text={connection.host} />}
      actions={
        <>
          <Button small busy={refreshing.isPending} onClick={refresh}>
            Read its tools again
          </Button>
          {mayReplace && (
            <Button small onClick={() => setOpen(true)}>
              Replace the set-up
            </Button>
          )}
        </>
      }
    >
      <Form submit="Save" done="Connection saved" onSubmit={save}>
        <div className="columns">
          <TextField label="Name" name="name" required defaultValue={card.name} />
          <TextField
            label="Timeout, in seconds"
            name="timeout"
            type="number"
            min={0.1}
            max={600}
            step="any"
            required
            defaultValue={connection.timeout_seconds}
          />
        </div>
        {connection.session && (
          <Select
            label="What the server remembers"
            name="session"
            options={SESSION_MODES}
            defaultValue={connection.session}
            hint="In a shared session, each agent sees what the others left open, such as a signed-in page."
          />
        )}
      </Form>
      {isOpen && (
        <ReconnectDialog connection={connection} app={card.app} onClose={() => setOpen(false)} />
      )}
    </Card>
  );
}

interface PolicyProps {
  id: string;
  policy: ConnectionPolicy;
}

function AccessCard({ id, policy, isPersonal }: PolicyProps & { isPersonal: boolean }): ReactNode {
  function save(values: Values): Promise<unknown> {
    return change('connections.policy.update', {
      id,
      agents: scopeIn(values, 'agents'),
      instructions: values.optional('instructions') ?? null,
      ...(!isPersonal && { people: scopeIn(values, 'people'), limits: limitsIn(values) }),
    });
  }
  return (
    <Card title="Access" description="Who may use it, and how. Each tool can narrow this further.">
      <Form submit="Save access" done="Access saved" onSubmit={save}>
        <div className="columns">
          <ScopeField name="agents" value={policy.agents} />
          {!isPersonal && <ScopeField name="people" value={policy.people} />}
        </div>
        {!isPersonal && (
          <div className="columns">
            <LimitFields limits={policy.limits} whenEmpty="Default" />
          </div>
        )}
        <TextArea
          label="Instructions for agents"
          name="instructions"
          maxLength={2000}
          defaultValue={policy.instructions}
          hint="They go in each agent’s guide, and never to the server."
        />
      </Form>
    </Card>
  );
}

function PersonalDataCard({ id, policy }: PolicyProps): ReactNode {
  const { isOwner } = useMe();

  if (!policy.allow_personal_data) {
    const Ask = isOwner ? AllowPersonalData : RequestConsent;
    return (
      <Card
        title="Personal data"
        description="Calls that hold an e-mail address or a phone number are refused."
        actions={<Ask id={id} small />}
      />
    );
  }
  const withdraw = (
    <ActionButton
      small
      operation="connections.policy.update"
      input={{ id, allow_personal_data: false }}
      done="Consent withdrawn"
    >
      Withdraw consent
    </ActionButton>
  );
  return (
    <Card
      title="Personal data"
      description="Calls may hold e-mail addresses and phone numbers."
      actions={isOwner && withdraw}
    />
  );
}

export function RemoveCard({ card }: { card: AppView }): ReactNode {
  const loss =
    'Its credentials, sign-ins, settings and any documents are erased. Past calls stay on record.';
  return (
    <Card
      title="Remove this connection"
      description={loss}
      actions={
        <RemoveButton
          operation="connections.remove"
          id={card.id}
          leaveFor="/integrations"
          title={<Untrusted text={`Remove ${card.name}?`} />}
          description={loss}
          done="Connection removed"
        />
      }
    />
  );
}

export function SettingsTab(opened: Opened): ReactNode {
  const { id, personal_to, kind } = opened.connection;
  const isPersonal = personal_to !== undefined;
  return (
    <>
      <SetupCard {...opened} />
      <Loaded query={useApi('connections.policy.get', { id })}>
        {(policy) => (
          <>
            <AccessCard id={id} policy={policy} isPersonal={isPersonal} />
            {!isPersonal && kind !== 'knowledge_base' && (
              <PersonalDataCard id={id} policy={policy} />
            )}
          </>
        )}
      </Loaded>
      <RemoveCard card={opened.card} />
    </>
  );
}
