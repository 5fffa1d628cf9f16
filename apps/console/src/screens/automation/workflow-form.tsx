import { stringifyExact } from '@toolgate/contracts/json';
import type { Workflow, WorkflowStep, WorkflowView } from '@toolgate/contracts/trigger';
import { Plus, Trash2 } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { CREATE_ONLY, useAll } from '../../api/hooks';
import { AddOrEditDialog, Button, TextArea, TextField, type Send, type Values } from '../../ui';
import { RunnerFields, runnerIn, runnerOf } from './runner-fields';

type Draft = Partial<WorkflowStep> & { key: number };

function StepFields({
  step,
  place,
  toolList,
  onRemove,
}: {
  step: Draft;
  place: number;
  toolList: string;
  onRemove?(): void;
}): ReactNode {
  const { key } = step;
  return (
    <fieldset className="step stack tight" aria-label={`Step ${place}`}>
      <input type="hidden" name="step" value={key} />
      <div className="row spread">
        <strong>Step {place}</strong>
        {onRemove && (
          <Button
            small
            variant="quiet"
            icon={Trash2}
            aria-label={`Remove step ${place}`}
            onClick={onRemove}
          />
        )}
      </div>
      <div className="columns">
        <TextField
          label="Step’s id"
          name={`${key}.id`}
          required
          defaultValue={step.id ?? `step${key + 1}`}
        />
        <TextField
          label="Tool"
          name={`${key}.tool`}
          required
          list={toolList}
          defaultValue={step.tool}
        />
        <TextField
          label="Only when"
          name={`${key}.when`}
          className="mono"
          placeholder="Always"
          defaultValue={step.when}
        />
      </div>
      <TextArea
        label="Arguments"
        name={`${key}.arguments`}
        code
        placeholder="{}"
        defaultValue={step.arguments && stringifyExact(step.arguments, 2)}
      />
    </fieldset>
  );
}

function StepList({ agent, first }: { agent?: string; first: Partial<WorkflowStep>[] }): ReactNode {
  const [steps, setSteps] = useState<Draft[]>(first.map((step, key) => ({ ...step, key })));
  const tools =
    useAll('agents.tools', { id: agent ?? '' }, { enabled: agent !== undefined }).data ?? [];
  const toolList = useId();
  const remove = (step: Draft): void => setSteps(steps.filter((each) => each !== step));
  return (
    <>
      <datalist id={toolList}>
        {tools
          .filter(({ via }) => via !== 'core')
          .map(({ name }) => (
            <option key={name} value={name} />
          ))}
      </datalist>
      {steps.map((step, index) => (
        <StepFields
          key={step.key}
          step={step}
          place={index + 1}
          toolList={toolList}
          onRemove={steps.length > 1 ? () => remove(step) : undefined}
        />
      ))}
      <div className="row">
        <Button
          small
          icon={Plus}
          onClick={() => setSteps([...steps, { key: (steps.at(-1)?.key ?? 0) + 1 }])}
        >
          Add a step
        </Button>
        <span className="hint">
          In arguments, <code>{'{"$cel": "input.title"}'}</code> stands for that value. So does{' '}
          <code>steps.step1.data</code>.
        </span>
      </div>
    </>
  );
}

function stepsIn(values: Values): WorkflowStep[] {
  return values.all('step').map((key) => ({
    id: values.text(`${key}.id`),
    tool: values.text(`${key}.tool`),
    when: values.optional(`${key}.when`),
    arguments: values.optional(`${key}.arguments`) ? values.json(`${key}.arguments`) : undefined,
  }));
}

function workflowIn(values: Values): Workflow {
  return {
    ...runnerIn(values),
    description: values.optional('description'),
    steps: stepsIn(values),
  };
}

function workflowOf(saved: WorkflowView): Workflow {
  return { ...runnerOf(saved), description: saved.description, steps: saved.steps };
}

function WorkflowFields({ workflow }: { workflow?: WorkflowView }): ReactNode {
  return (
    <RunnerFields item={workflow}>
      {(agent) => (
        <>
          <TextArea
            label="Description"
            name="description"
            rows={1}
            defaultValue={workflow?.description}
          />
          <StepList agent={agent} first={workflow?.steps ?? [{}]} />
        </>
      )}
    </RunnerFields>
  );
}

export function WorkflowDialog({ id, onClose }: { id?: string; onClose(): void }): ReactNode {
  const [, go] = useLocation();
  async function add(values: Values, send: Send): Promise<void> {
    const added = await send('workflows.set', workflowIn(values), CREATE_ONLY);
    go(`/automation/workflows/${added.id}`);
  }
  return (
    <AddOrEditDialog
      wide
      title={id ? 'Edit the workflow' : 'New workflow'}
      description="Once saved it is off, and so are its triggers, until you review them."
      done="Workflow saved"
      read="workflows.get"
      write="workflows.set"
      target={id ? { id } : undefined}
      fieldsIn={workflowIn}
      fieldsOf={workflowOf}
      onAdd={add}
      onClose={onClose}
    >
      {(saved) => <WorkflowFields workflow={saved} />}
    </AddOrEditDialog>
  );
}
