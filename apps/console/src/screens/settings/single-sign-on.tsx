import type { Input } from '@toolgate/client';
import type { ReactNode } from 'react';
import { change, useApi } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  Card,
  Chip,
  CopyField,
  DialogButton,
  EditForm,
  Facts,
  Loaded,
  SecretField,
  TextField,
  type Values,
} from '../../ui';

const providerIn = (values: Values): Input<'sso.set'> => ({
  name: values.optional('name'),
  issuer: values.text('issuer'),
  client_id: values.text('client_id'),
  client_secret: values.text('client_secret'),
});

export function SingleSignOn(): ReactNode {
  const { isOwner } = useMe();
  const turnOff = (
    <DialogButton
      label="Turn off"
      title="Turn single sign-on off?"
      description="People without a password will need a link that sets one."
      submit="Turn it off"
      danger
      done="Turned off"
      onSubmit={() => change('sso.remove', {})}
    />
  );
  return (
    <Loaded query={useApi('sso.get', {})}>
      {({ provider, redirect_uri }) => (
        <Card
          title="OpenID Connect"
          description="People of this workspace are matched by their verified e-mail address."
          actions={
            provider ? (
              <>
                <Chip tone="green">On</Chip>
                {isOwner && turnOff}
              </>
            ) : (
              <Chip>Off</Chip>
            )
          }
        >
          <div className="stack tight">
            <p>Register this redirect address with your provider.</p>
            <CopyField label="Redirect address" value={redirect_uri} />
          </div>
          {isOwner ? (
            <EditForm
              read="sso.get"
              write="sso.set"
              target={{}}
              fieldsIn={providerIn}
              fieldsOf={(saved) => saved.provider ?? {}}
              sealed
              done="Saved"
            >
              {({ provider: saved }) => (
                <>
                  <TextField
                    label="Provider’s name"
                    hint="Completes “Continue with …”."
                    name="name"
                    defaultValue={saved?.name}
                  />
                  <TextField
                    label="Issuer"
                    name="issuer"
                    type="url"
                    placeholder="https://accounts.google.com"
                    required
                    defaultValue={saved?.issuer}
                  />
                  <TextField
                    label="Client id"
                    name="client_id"
                    required
                    defaultValue={saved?.client_id}
                  />
                  <SecretField
                    label="Client secret"
                    hint="Never shown again, so give it each time that you save."
                    name="client_secret"
                    required
                  />
                </>
              )}
            </EditForm>
          ) : (
            <Facts facts={{ Provider: provider?.name, Issuer: provider?.issuer }} />
          )}
        </Card>
      )}
    </Loaded>
  );
}
