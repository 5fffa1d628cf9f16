import type { Output } from '@toolgate/client';
import type { ToolView } from '@toolgate/contracts/policy';
import type { EmailKind } from '@toolgate/contracts/primitives';
import type { ReactNode } from 'react';
import { useMe } from '../../../api/session';
import {
  CheckboxGroup,
  Dialog,
  Disclosure,
  EditForm,
  Facts,
  Notice,
  Select,
  Untrusted,
  UntrustedBlock,
  type Values,
} from '../../../ui';
import { ScopeField, scopeIn } from '../scope-field';
import { RuleFields, rulesIn } from './rule-fields';
import { ToolChips, type ToolProps } from './tool-group';
import { MODES, PERMISSIONS, RISKS } from './words';

const EMAIL_KINDS: Record<EmailKind | 'none', string> = {
  none: 'It sends no e-mail',
  general: 'General',
  reply: 'Reply',
  marketing: 'Marketing',
  billing: 'Billing',
  invitation: 'Invitation',
};

/** Untouched fields are not sent, so they keep following the catalogue and the entry for `*`. */
function settingsIn(values: Values, isOwner: boolean): object {
  return {
    mode: values.text('mode'),
    agents: scopeIn(values, 'agents'),
    ...(values.data.has('people.limited') && { people: scopeIn(values, 'people') }),
    rules: rulesIn(values),
    ...(isOwner && {
      approvers: scopeIn(values, 'approvers'),
      permission: values.text('permission'),
      risks: values.all('risks'),
      email_kind: values.text('email_kind'),
    }),
  };
}

function settingsOf({ in_force: tool }: Output<'connections.tools.get'>): object {
  return { ...tool, rules: tool?.own_rules, email_kind: tool?.email_kind ?? 'none' };
}

function OwnersFields({ tool }: { tool: ToolView }): ReactNode {
  return (
    <>
      <ScopeField name="approvers" value={tool.approvers} />
      <Disclosure summary="Correct what Toolgate makes of this tool">
        <div className="columns">
          <Select
            label="Permission"
            name="permission"
            options={Object.entries(PERMISSIONS)}
            defaultValue={tool.permission}
          />
          <Select
            label="Kind of e-mail"
            name="email_kind"
            options={Object.entries(EMAIL_KINDS)}
            defaultValue={tool.email_kind ?? 'none'}
          />
        </div>
        <CheckboxGroup
          label="Risks"
          name="risks"
          options={Object.entries(RISKS)}
          defaultValue={tool.risks}
          hint="A tool with any risk waits for a person at every level."
        />
      </Disclosure>
    </>
  );
}

export function ToolDialog({ viewed, tool, onClose }: ToolProps & { onClose(): void }): ReactNode {
  const { id, personal_to } = viewed.connection;
  const isPersonal = personal_to !== undefined;
  const isOwner = useMe().isOwner && !isPersonal;
  // Those of the entry for `*` come first, and are not this tool's to edit.
  const shownRules = tool.rules.length - (viewed.mayManage ? tool.own_rules.length : 0);
  const rules = tool.rules.slice(0, shownRules).map(({ when, mode }, index) => (
    <div key={index}>
      {MODES[mode]} when <Untrusted code text={when} />
    </div>
  ));
  const shownOnly = !viewed.mayManage && {
    Mode: MODES[tool.mode],
    Agents: tool.agents?.join(', '),
    'Acting for': tool.people?.join(', '),
    Approvers: tool.approvers?.join(', '),
  };
  return (
    <Dialog wide title={<Untrusted text={tool.upstream_name} />} onClose={onClose}>
      <ToolChips tool={tool} />
      {tool.description && (
        <UntrustedBlock label="The server’s description" text={tool.description} />
      )}
      {(tool.locked ?? tool.starts_off) && (
        <Notice tone="amber">{tool.locked ?? tool.starts_off}</Notice>
      )}
      <Facts
        facts={{
          'Agents know it as': <Untrusted code text={tool.name} />,
          Teams: tool.teams.join(', '),
          [viewed.mayManage ? 'Rules for every tool' : 'Rules']: rules.length > 0 && rules,
          ...shownOnly,
        }}
      />
      {viewed.mayManage && (
        <EditForm
          read="connections.tools.get"
          write="connections.tools.update"
          target={{ id, upstream_name: tool.upstream_name }}
          fieldsIn={(values) => settingsIn(values, isOwner)}
          fieldsOf={settingsOf}
          done="Tool saved"
          onSaved={onClose}
          onCancel={onClose}
        >
          {({ in_force: saved }) =>
            saved && (
              <>
                <Select
                  label="Mode"
                  name="mode"
                  options={Object.entries(MODES)}
                  defaultValue={saved.mode}
                  hint="With Always allow, a risky tool or a new agent’s change still waits."
                />
                <div className="columns">
                  <ScopeField name="agents" value={saved.agents} />
                  {!isPersonal && <ScopeField name="people" value={saved.people} />}
                </div>
                <RuleFields rules={saved.own_rules} />
                {isOwner && <OwnersFields tool={saved} />}
              </>
            )
          }
        </EditForm>
      )}
    </Dialog>
  );
}
