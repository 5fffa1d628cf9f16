import type { Input } from '@toolgate/client';
import type { ConnectionView, SessionMode } from '@toolgate/contracts/connector';
import type { AppView, ConnectionPolicy } from '@toolgate/contracts/policy';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  ActionButton,
  Card,
  EditForm,
  OpenButton,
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
import type { ViewedConnection } from './viewed-connection';
import { hasReach } from './reach-panel';
import { ScopeField, scopeIn } from './scope-field';

const SESSION_MODES = [
  ['per_caller', 'A session for each caller'],
  ['shared', 'One session for everybody'],
] as const;

const connectionIn = (values: Values): Partial<Input<'connections.update'>> => ({
  name: values.text('name'),
  timeout_seconds: values.number('timeout'),
  session: values.optional('session') as SessionMode | undefined,
});

function SetupCard({ card, connection }: ViewedConnection): ReactNode {
  const { id } = connection;
  const { isOwner } = useMe();
  const mayReplace =
    connection.kind !== 'knowledge_base' && (isOwner || !hasReach(connection.kind));
  const report = ({ failure, tools }: ConnectionView): void =>
    failure
      ? toast('It cannot be reached', { detail: failure, isFailure: true })
      : toast(`It has ${tools} tools`);
  return (
    <Card
      title="Connection"
      description={<Untrusted text={connection.host} />}
      actions={
        <>
          <ActionButton
            small
            label="Read its tools again"
            operation="connections.refresh"
            input={{ id }}
            onDone={report}
          />
          {mayReplace && (
            <OpenButton label="Replace the set-up" button={{ small: true }}>
              {(close) => (
                <ReconnectDialog connection={connection} app={card.app} onClose={close} />
              )}
            </OpenButton>
          )}
        </>
      }
    >
      <EditForm
        read="connections.get"
        write="connections.update"
        target={{ id }}
        fieldsIn={connectionIn}
        fieldsOf={(saved) => ({ ...saved, name: saved.name ?? card.name })}
        done="Connection saved"
      >
        {({ name = card.name, timeout_seconds, session }) => (
          <>
            <div className="columns">
              <TextField label="Name" name="name" required defaultValue={name} />
              <TextField
                label="Timeout, in seconds"
                name="timeout"
                type="number"
                min={0.1}
                max={600}
                step="any"
                required
                defaultValue={timeout_seconds}
              />
            </div>
            {session && (
              <Select
                label="What the server remembers"
                name="session"
                options={SESSION_MODES}
                defaultValue={session}
                hint="In a shared session, each agent sees what the others left open, such as a signed-in page."
              />
            )}
          </>
        )}
      </EditForm>
    </Card>
  );
}

function AccessCard({ id, isPersonal }: { id: string; isPersonal: boolean }): ReactNode {
  const accessIn = (values: Values): Partial<Input<'connections.policy.update'>> => ({
    agents: scopeIn(values, 'agents'),
    instructions: values.optional('instructions') ?? null,
    ...(!isPersonal && { people: scopeIn(values, 'people'), limits: limitsIn(values) }),
  });
  return (
    <Card title="Access" description="Who may use it, and how. Each tool can narrow this further.">
      <EditForm
        read="connections.policy.get"
        write="connections.policy.update"
        target={{ id }}
        fieldsIn={accessIn}
        submit="Save access"
        done="Access saved"
      >
        {(policy) => (
          <>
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
          </>
        )}
      </EditForm>
    </Card>
  );
}

function PersonalDataCard({ id, policy }: { id: string; policy: ConnectionPolicy }): ReactNode {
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
      label="Withdraw consent"
      small
      operation="connections.policy.update"
      input={{ id, allow_personal_data: false }}
      done="Consent withdrawn"
    />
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

export function SettingsTab(viewed: ViewedConnection): ReactNode {
  const { id, personal_to, kind } = viewed.connection;
  const isPersonal = personal_to !== undefined;
  const policy = useApi('connections.policy.get', { id }).data;
  return (
    <>
      <SetupCard {...viewed} />
      <AccessCard id={id} isPersonal={isPersonal} />
      {policy && !isPersonal && kind !== 'knowledge_base' && (
        <PersonalDataCard id={id} policy={policy} />
      )}
      <RemoveCard card={viewed.card} />
    </>
  );
}
