import { useMutation } from '@tanstack/react-query';
import type { Answer, Approval } from '@toolgate/client';
import type { Amount } from '@toolgate/contracts/calls';
import { stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { escapeUnseen } from '@toolgate/wording';
import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { remember } from '../../api/approvals';
import { client } from '../../api/client';
import { Button, Form, ProblemNotice, RelativeTime, TextArea, type Values } from '../../ui';
import { AmountText, Arguments } from './arguments';

async function answer(id: string, verdict: 'approve' | 'decline', how?: Answer): Promise<void> {
  remember([await client.answer(id, verdict, how)]);
}

const takeFocus = (element: HTMLElement | null): void => element?.focus();

/** An edit is read back, with what it would now move, before it can be approved. */
function Edit({ approval, onCancel }: { approval: Approval; onCancel(): void }): ReactNode {
  const { id } = approval;
  const [text, setText] = useState(() => escapeUnseen(stringifyExact(approval.arguments ?? {}, 2)));
  const [edit, setEdit] = useState<{ arguments: JsonObject; amount?: Amount }>();

  async function review(values: Values): Promise<void> {
    const edited = values.json('arguments');
    const { amount } = await client.run('approvals.restate', { id, arguments: edited });
    setEdit({ arguments: edited, amount });
  }

  if (!edit) {
    return (
      <Form key="write" submit="Review the edit" onSubmit={review} onCancel={onCancel}>
        <TextArea
          label="Arguments"
          hint="As JSON. The edited call goes through every check again."
          name="arguments"
          code
          autoFocus
          rows={Math.min(text.split('\n').length + 1, 16)}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Form>
    );
  }
  return (
    <Form
      key="review"
      submit="Approve with this edit"
      onSubmit={() => answer(id, 'approve', { arguments: edit.arguments })}
      onCancel={() => setEdit(undefined)}
    >
      <h3 tabIndex={-1} ref={takeFocus}>
        It will run with these instead
      </h3>
      {edit.amount && <AmountText amount={edit.amount} />}
      <Arguments label="Edited arguments" values={edit.arguments} />
    </Form>
  );
}

type Step = 'edit' | 'decline';

/** When the buttons go, the focus stays on their card and does not fall back to the page. */
function keepFocusOnCard(controls: HTMLElement | null): () => void {
  return () => {
    if (controls?.contains(document.activeElement))
      controls.closest('article')?.focus({ preventScroll: true });
  };
}

function Controls({ approval }: { approval: Approval }): ReactNode {
  const [step, setStep] = useState<Step>();
  const [cancelled, setCancelled] = useState<Step>();
  const approving = useMutation({ mutationFn: () => answer(approval.id, 'approve') });
  function back(): void {
    setCancelled(step);
    setStep(undefined);
  }
  const decline = (values: Values): Promise<void> =>
    answer(approval.id, 'decline', { reason: values.optional('reason') });

  if (step === 'edit') return <Edit approval={approval} onCancel={back} />;
  if (step === 'decline') {
    return (
      <Form submit="Decline" danger onSubmit={decline} onCancel={back}>
        <TextArea
          label="Reason"
          hint="Optional. The agent is told."
          name="reason"
          rows={2}
          maxLength={1000}
          autoFocus
        />
      </Form>
    );
  }
  return (
    <>
      {approving.error && <ProblemNotice error={approving.error} />}
      <footer className="row">
        <p className="hint">
          Lapses <RelativeTime time={approval.expires_at} />
        </p>
        <Button autoFocus={cancelled === 'decline'} onClick={() => setStep('decline')}>
          Decline
        </Button>
        <Button autoFocus={cancelled === 'edit'} onClick={() => setStep('edit')}>
          Edit
        </Button>
        <Button
          variant="primary"
          icon={Check}
          busy={approving.isPending}
          onClick={() => approving.mutate()}
        >
          Approve
        </Button>
      </footer>
    </>
  );
}

export function Answering({ approval }: { approval: Approval }): ReactNode {
  return (
    <div className="stack" ref={keepFocusOnCard}>
      <Controls approval={approval} />
    </div>
  );
}
