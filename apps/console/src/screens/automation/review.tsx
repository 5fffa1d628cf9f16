import type { Prospect } from '@toolgate/contracts/policy';
import type { Review, TriggerView, WorkflowView } from '@toolgate/contracts/trigger';
import { useState, type ReactNode } from 'react';
import { change, useAction, useOnce } from '../../api/hooks';
import { nameOf, useNames } from '../../api/session';
import {
  Dialog,
  Disclosure,
  Facts,
  Form,
  Loaded,
  StatusChip,
  Switch,
  Untrusted,
  type Status,
} from '../../ui';
import { Steps } from './steps';
import { sourceOf } from './trigger-fields';

export type Kind = 'triggers' | 'workflows';

interface Props {
  kind: Kind;
  item: TriggerView | WorkflowView;
}

const VERDICTS: Record<Prospect['verdict'], Status> = {
  run: ['Runs unattended', 'green'],
  wait: ['Waits for approval', 'amber'],
  refuse: ['Is refused', 'red'],
};

function Prospects({ tools }: { tools: Prospect[] }): ReactNode {
  if (tools.length === 0) return <p className="muted">Its agent has no tools.</p>;
  return (
    <ul className="prospects" aria-label="What each tool would do" tabIndex={0}>
      {tools.map(({ tool, verdict, why, has_rules, saves_with }) => (
        <li key={tool}>
          <div className="row spread">
            <Untrusted code text={tool} />
            <StatusChip status={VERDICTS[verdict]} />
          </div>
          {why && (
            <p className="hint">
              <Untrusted text={why} />
            </p>
          )}
          {saves_with && (
            <p className="hint">A call that tells it to save a file is a change, and may wait.</p>
          )}
          {has_rules && (
            <p className="hint">A rule may still hold or refuse a call, by its arguments.</p>
          )}
        </li>
      ))}
    </ul>
  );
}

function Findings({
  agent,
  person,
  workflow,
  tools,
  trigger,
}: Review & { trigger?: TriggerView }): ReactNode {
  const [agentName, personName] = [useNames('agents.list'), useNames('people.list')];
  return (
    <>
      <Facts
        facts={{
          'Starts on': trigger && sourceOf(trigger),
          'Only when': trigger?.filter && <Untrusted code text={trigger.filter} />,
          'Events go to': trigger?.deliver_to?.host,
          'Runs as': (
            <Untrusted
              text={`${agentName(agent)}, ${person ? `for ${personName(person)}` : 'unattended'}`}
            />
          ),
        }}
      />
      <Prospects tools={tools} />
      {workflow && (
        <Disclosure summary="Its steps" open>
          <Steps steps={workflow.steps} />
        </Disclosure>
      )}
    </>
  );
}

function ReviewDialog({ kind, item, onClose }: Props & { onClose(): void }): ReactNode {
  const { id } = item;
  async function enable(version: string): Promise<void> {
    await change(`${kind}.enable`, { id, version });
    onClose();
  }
  return (
    <Dialog
      wide
      title={<Untrusted text={`Switch on ${nameOf(item)}?`} />}
      description="This is what it could do, with today’s settings."
      onClose={onClose}
    >
      <Loaded query={useOnce(`${kind}.review`, { id })}>
        {(review) => (
          <Form
            submit="Switch on"
            done="Switched on"
            onSubmit={() => enable(review.version)}
            onCancel={onClose}
          >
            <Findings {...review} />
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Switching off acts at once. Switching on opens the review first. */
export function OnSwitch({ kind, item, hideLabel }: Props & { hideLabel?: boolean }): ReactNode {
  const [isReviewing, setReviewing] = useState(false);
  const disabling = useAction(`${kind}.disable`, 'Switched off');
  const flip = (isOn: boolean): void =>
    isOn ? setReviewing(true) : disabling.mutate({ id: item.id });
  return (
    <>
      <Switch
        label={hideLabel ? nameOf(item) : 'Switched on'}
        hideLabel={hideLabel}
        hint={!hideLabel && 'Any edit switches it off, until it is reviewed again.'}
        checked={item.enabled}
        onChange={flip}
      />
      {isReviewing && <ReviewDialog kind={kind} item={item} onClose={() => setReviewing(false)} />}
    </>
  );
}
