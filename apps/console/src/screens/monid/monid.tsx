import { Coins } from 'lucide-react';
import type { ReactNode } from 'react';
import { formError } from '../../api/client';
import { change, useAll } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  Card,
  DialogButton,
  Empty,
  Loaded,
  Notice,
  Page,
  SecretField,
  type Values,
} from '../../ui';
import { AppBadge } from '../integrations/labels';
import { BadgeConfirmation } from '../integrations/setup/setup-fields';
import { Directory } from './directory';
import { EndpointsInUse } from './endpoints';
import { Spending } from './spend';

async function setKey(values: Values): Promise<void> {
  const { failure } = await change('monid.set-key', {
    api_key: values.text('key'),
    confirm_badge: values.checked('confirm_badge'),
  });
  if (failure)
    throw formError(
      `The key is stored, but it did not work: ${failure}`,
      'Check it and save again.',
    );
}

function KeyButton({ isConnected }: { isConnected: boolean }): ReactNode {
  const words = isConnected ? 'Replace the key' : 'Connect Monid';
  return (
    <DialogButton
      label={words}
      button={{ variant: isConnected ? 'plain' : 'primary' }}
      description="Give Toolgate a Monid workspace of its own, so that no other client’s runs are taken for its."
      submit="Save"
      done="Monid is connected"
      onSubmit={setKey}
    >
      <SecretField
        label="API key"
        name="key"
        required
        hint="Made at app.monid.ai, under Access. It is never shown again."
      />
      {!isConnected && <BadgeConfirmation badge="third_party" />}
    </DialogButton>
  );
}

export default function Monid(): ReactNode {
  const { isAdmin, isOwner } = useMe();
  const connections = useAll('connections.list', {});
  const monid = connections.data?.find(({ id }) => id === 'monid');
  return (
    <Page
      title="Monid"
      description="Data endpoints that are paid for by the call"
      status={<AppBadge badge="third_party" />}
      actions={isOwner && connections.data && <KeyButton isConnected={monid !== undefined} />}
    >
      <Loaded query={connections}>
        {() =>
          monid ? (
            <>
              {monid.failure && (
                <Notice tone="red" title="Monid cannot be used" text={monid.failure} />
              )}
              {isAdmin && <Spending />}
              <EndpointsInUse />
              {monid.status === 'ready' && <Directory />}
            </>
          ) : (
            <Card>
              <Empty icon={Coins} title="Monid is not connected">
                Once an owner gives it a key, agents can buy reviews, ad libraries and other data.
                Each call is priced first, and kept under your cap.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
