import type { Output } from '@toolgate/client';
import { stringifyExact } from '@toolgate/contracts/json';
import type { ReactNode } from 'react';
import { change, useOnce } from '../../../api/hooks';
import { Dialog, Disclosure, Form, Loaded, Notice, Untrusted, UntrustedJson } from '../../../ui';

type Review = Output<'connections.tools.review'>;

function Side({ side, value }: { side: 'Before' | 'After'; value: unknown }): ReactNode {
  if (value === undefined) return null;
  return (
    <div className={side === 'Before' ? 'diff-side red' : 'diff-side green'}>
      <span>{side}</span>
      <Untrusted code text={typeof value === 'string' ? value : stringifyExact(value, 2)} />
    </div>
  );
}

function Difference({ changes, definition }: Review): ReactNode {
  return (
    <>
      {changes.map(({ path, before, after }) => (
        <div key={path} className="diff">
          <strong>
            <Untrusted code text={path} />
          </strong>
          <Side side="Before" value={before} />
          <Side side="After" value={after} />
        </div>
      ))}
      <Disclosure summary="The whole definition">
        <UntrustedJson label="Definition" value={definition} />
      </Disclosure>
    </>
  );
}

export function ReviewDialog(props: {
  id: string;
  upstream_name: string;
  mayAccept: boolean;
  onClose(): void;
  children?: ReactNode;
}): ReactNode {
  const { id, upstream_name, mayAccept, onClose, children } = props;
  async function accept({ fingerprint }: Review): Promise<void> {
    await change('connections.tools.accept', { id, upstream_name, fingerprint });
    onClose();
  }
  return (
    <Dialog
      wide
      title={<Untrusted text={upstream_name} />}
      description="The server added or changed this tool. No agent has it until it is accepted."
      onClose={onClose}
    >
      {children}
      <Loaded query={useOnce('connections.tools.review', { id, upstream_name })}>
        {(review) => (
          <>
            <Difference {...review} />
            {mayAccept ? (
              <Form
                submit="Accept"
                done="Tool accepted"
                onSubmit={() => accept(review)}
                onCancel={onClose}
              />
            ) : (
              <Notice>Only an owner can accept it.</Notice>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
