import type { ConnectionView } from '@toolgate/contracts/connector';
import type { Badge } from '@toolgate/contracts/primitives';
import { useState, type ReactNode } from 'react';
import { Checkbox, Notice, Select, type Values } from '../../../ui';
import { methodOfKind } from './kinds';
import { BY_ADDRESS, HOSTED } from './mcp';
import type { FieldsProps, Method, Setup } from './method';

function methodsOf({ app, isPersonal }: FieldsProps): Method[] {
  const own = isPersonal ? undefined : methodOfKind(app?.kind);
  if (!app?.addresses.length) return [own ?? BY_ADDRESS];
  return [own, ...app.sign_in.map((way) => HOSTED[way]), BY_ADDRESS].filter(
    (method) => method !== undefined,
  );
}

export function BadgeConfirmation({ badge }: { badge: Badge }): ReactNode {
  if (badge === 'official') return null;
  const isThirdParty = badge === 'third_party';
  return (
    <Notice tone="amber" title={isThirdParty ? 'Third party' : 'Not verified'}>
      <p>
        {isThirdParty
          ? 'Your data will pass through the company that runs it.'
          : 'Toolgate knows nothing of who runs an address outside its catalogue.'}
      </p>
      <Checkbox required name="confirm_badge" label="I trust it with what agents will send" />
    </Notice>
  );
}

function methodInUse({ kind, badge, sign_in }: ConnectionView): Method | undefined {
  if (kind !== 'mcp') return methodOfKind(kind);
  if (badge === 'not_verified') return BY_ADDRESS;
  return sign_in ? HOSTED.oauth : HOSTED.key;
}

function methodFor(label: string | undefined, props: FieldsProps): Method {
  const methods = methodsOf(props);
  return methods.find((each) => each.label === label) ?? (methods[0] as Method);
}

export function SetupFields(props: FieldsProps): ReactNode {
  const { app, present } = props;
  const methods = methodsOf(props);
  const [label, choose] = useState(present && methodInUse(present)?.label);
  const method = methodFor(label, props);
  return (
    <>
      {methods.length > 1 && (
        <Select
          label="How to connect"
          name="method"
          options={methods.map((each) => [each.label, each.label])}
          value={method.label}
          onChange={({ target }) => choose(target.value)}
        />
      )}
      <method.Fields key={method.label} {...props} />
      <BadgeConfirmation badge={method.badge ?? app?.badge ?? 'not_verified'} />
    </>
  );
}

export async function setupIn(values: Values, props: FieldsProps): Promise<Setup> {
  const setup = await methodFor(values.optional('method'), props).read(values, props.app);
  return { ...setup, confirm_badge: values.checked('confirm_badge') };
}
