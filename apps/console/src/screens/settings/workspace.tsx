import type { Input } from '@toolgate/client';
import type { EmailKind } from '@toolgate/contracts/primitives';
import { OctagonPause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { change, useAction, useApi } from '../../api/hooks';
import { updateSetting, useTicks, withTick, type Tick } from '../../api/update-setting';
import {
  ActionButton,
  Card,
  DialogButton,
  EditForm,
  Loaded,
  Switch,
  TextField,
  type Values,
} from '../../ui';

const EMAIL_KINDS: [EmailKind, string][] = [
  ['general', 'General e-mail'],
  ['reply', 'Replies'],
  ['marketing', 'Marketing'],
  ['billing', 'Billing'],
  ['invitation', 'Invitations'],
];

function StopAll({ isStopped }: { isStopped: boolean }): ReactNode {
  const action = isStopped ? (
    <ActionButton
      label="Let agents run"
      variant="primary"
      icon={Play}
      operation="workspace.update"
      input={{ agents_stopped: false }}
      done="Agents can run again"
    />
  ) : (
    <DialogButton
      label="Stop all agents"
      button={{ variant: 'danger', icon: OctagonPause }}
      title="Stop all agents?"
      description="Every call is refused until you let them run again. Calls that have already left are not recalled."
      submit="Stop them now"
      danger
      onSubmit={() => change('workspace.update', { agents_stopped: true })}
    />
  );
  return (
    <Card
      title="Emergency stop"
      description="Refuses every call of every agent, at once."
      actions={action}
    />
  );
}

function generalIn(values: Values): Input<'workspace.update'> {
  const seconds = (name: string): number => Math.round(Number(values.text(name)) * 60);
  return {
    name: values.optional('name') ?? null,
    approvals: { lapse_seconds: seconds('lapse'), unattended_lapse_seconds: seconds('unattended') },
  };
}

export function General(): ReactNode {
  const minutes = { type: 'number', step: 'any', min: 0, required: true };
  return (
    <Loaded query={useApi('workspace.get', {})}>
      {({ agents_stopped }) => (
        <>
          <StopAll isStopped={agents_stopped} />
          <Card title="Workspace">
            <EditForm
              read="workspace.get"
              write="workspace.update"
              target={{}}
              fieldsIn={generalIn}
              done="Saved"
            >
              {({ id, name, approvals }) => (
                <>
                  <TextField
                    label="Name"
                    hint={`Its id is ${id}.`}
                    name="name"
                    defaultValue={name}
                  />
                  <div className="columns">
                    <TextField
                      label="Minutes that a request waits"
                      hint="When it was made for a person."
                      name="lapse"
                      {...minutes}
                      defaultValue={approvals.lapse_seconds / 60}
                    />
                    <TextField
                      label="Minutes for unattended work"
                      hint="After that it lapses, and nothing runs."
                      name="unattended"
                      {...minutes}
                      defaultValue={approvals.unattended_lapse_seconds / 60}
                    />
                  </div>
                </>
              )}
            </EditForm>
          </Card>
        </>
      )}
    </Loaded>
  );
}

function savePause(tick: Tick<EmailKind>): Promise<unknown> {
  return updateSetting('workspace.get', {}, ({ value, version }) => {
    const email = { paused_kinds: withTick(value.email.paused_kinds, tick) };
    return change('workspace.update', { email }, { ifMatch: version });
  });
}

export function Email(): ReactNode {
  const update = useAction('workspace.update', 'Saved');
  const pauses = useTicks(savePause, 'Saved');
  return (
    <Loaded query={useApi('workspace.get', {})}>
      {({ email: { hold, paused_kinds } }) => (
        <>
          <Card>
            <Switch
              label="Hold every e-mail"
              hint="Each e-mail that an agent writes waits for a person, at any level."
              checked={hold}
              onChange={(on) => update.mutate({ email: { hold: on } })}
            />
          </Card>
          <Card
            title="Pause a kind of e-mail"
            description="While a kind is paused, agents’ e-mail of that kind is refused."
          >
            {EMAIL_KINDS.map(([kind, words]) => (
              <Switch
                key={kind}
                label={words}
                checked={pauses.shown(paused_kinds).includes(kind)}
                onChange={(isPaused) => pauses.tick(kind, isPaused)}
              />
            ))}
          </Card>
        </>
      )}
    </Loaded>
  );
}
