import type { MetaCheck } from '@toolgate/contracts/connector';
import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks';
import { Button, Card, Chip, Facts, Notice, Untrusted } from '../../ui';

function Findings({ findings, permissions, accounts }: MetaCheck): ReactNode {
  const accountRows = accounts.map(({ id, name, currency, status, usable }) => (
    <div key={id} className="row">
      <Untrusted text={[name, id, currency, status].filter(Boolean).join(' · ')} />
      <Chip tone={usable ? 'green' : 'amber'}>{usable ? 'Usable' : 'Not usable'}</Chip>
    </div>
  ));
  return (
    <>
      <div className="stack tight">
        {findings.map(({ ok, text }) => (
          <Notice key={text} tone={ok ? 'green' : 'amber'} text={text} />
        ))}
      </div>
      <Facts
        facts={{
          Permissions: permissions.length > 0 && <Untrusted text={permissions.join(', ')} />,
          'Ad accounts': accounts.length > 0 && <div className="stack tight">{accountRows}</div>,
        }}
      />
    </>
  );
}

export function MetaPanel({ id }: { id: string }): ReactNode {
  const check = useAction('connections.check-meta');
  return (
    <Card
      title="Meta app"
      description="See whether Meta accepts the token, and which ad accounts it opens."
      actions={
        <Button small busy={check.isPending} onClick={() => check.mutate({ id })}>
          Check my Meta app
        </Button>
      }
    >
      {check.data && <Findings {...check.data} />}
    </Card>
  );
}
