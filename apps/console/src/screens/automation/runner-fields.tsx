import type { Workflow } from '@toolgate/contracts/trigger';
import { useState, type ReactNode } from 'react';
import { useAll } from '../../api/hooks';
import { optionOf, useMe, useNames } from '../../api/session';
import { IdField, Loaded, Select, TextField, type Option, type Values } from '../../ui';

type Runner = Pick<Workflow, 'id' | 'name' | 'agent' | 'on_behalf_of'>;

/**
 * Where there is a choice, nothing is chosen until the person chooses: the first in a list may have
 * more rights than was meant.
 */
function choiceAmong(options: Option[], wanted: string | undefined): [Option[], string] {
  const fitting = wanted === undefined ? options : options.filter(([id]) => id === wanted);
  const [only, another] = fitting;
  return only && !another ? [options, only[0]] : [[['', 'Choose…'], ...options], ''];
}

/** What a trigger and a workflow both have. `children` are given the chosen agent, if any. */
export function RunnerFields({
  item,
  workflow,
  children,
}: {
  item?: Runner;
  /** The one that a trigger starts. Its agent and person stand until the person picks others. */
  workflow?: Runner;
  children?(agent: string | undefined): ReactNode;
}): ReactNode {
  const me = useMe();
  const personName = useNames('people.list');
  const [chosenAgent, chooseAgent] = useState<string>();
  const [chosenPerson, choosePerson] = useState<string>();
  const usual = workflow ?? item;
  return (
    <Loaded query={useAll('agents.list', {})}>
      {(all) => {
        const agents = all.filter(({ acts_for }) => me.isAdmin || acts_for.includes(me.id));
        const [agentOptions, agentId] = choiceAmong(
          agents.map(optionOf),
          chosenAgent ?? usual?.agent,
        );
        const agent = agents.find(({ id }) => id === agentId);
        const people = agent?.acts_for.filter((id) => me.isAdmin || id === me.id) ?? [];
        const [personOptions, personId] = choiceAmong(
          people.map((id) => [id, personName(id)]),
          chosenPerson ?? usual?.on_behalf_of,
        );
        // A person who was named stays named, and does not give way to the agent's only one.
        const namesPerson = agentId === item?.agent && item.on_behalf_of !== undefined;
        return (
          <>
            <div className="columns">
              <TextField label="Name" name="name" defaultValue={item?.name} />
              <IdField id={item?.id} />
              <Select
                label="Agent"
                name="agent"
                required
                options={agentOptions}
                value={agentId}
                onChange={({ target }) => chooseAgent(target.value)}
              />
              {agent && agent.acts_for.length > (namesPerson ? 0 : 1) && (
                <Select
                  label="Acting for"
                  name="person"
                  required
                  options={personOptions}
                  value={personId}
                  onChange={({ target }) => choosePerson(target.value)}
                />
              )}
            </div>
            {children?.(agent?.id)}
          </>
        );
      }}
    </Loaded>
  );
}

export function runnerIn(values: Values): Runner {
  return {
    id: values.text('id'),
    name: values.optional('name'),
    agent: values.text('agent'),
    on_behalf_of: values.optional('person'),
  };
}

export function runnerOf({ id, name, agent, on_behalf_of }: Runner): Runner {
  return { id, name, agent, on_behalf_of };
}
