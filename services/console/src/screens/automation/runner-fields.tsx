import type { Workflow } from '@toolgate/contracts';
import { useState, type ReactNode } from 'react';
import { client, mistake, problemOf } from '../../api/client';
import { useAll } from '../../api/hooks';
import { optionOf, useMe, useNames } from '../../api/session';
import { Loaded, Select, TextField, type Values } from '../../ui';
import type { Kind } from './review';

type Runner = Pick<Workflow, 'id' | 'name' | 'agent' | 'on_behalf_of'>;

/** What a trigger and a workflow both have. `children` are given the chosen agent. */
export function RunnerFields({
  item,
  children,
}: {
  item?: Runner;
  children?(agent: string): ReactNode;
}): ReactNode {
  const me = useMe();
  const personName = useNames('people.list');
  const [chosen, choose] = useState(item?.agent);
  return (
    <Loaded query={useAll('agents.list', {})}>
      {(all) => {
        const agents = all.filter(({ acts_for }) => me.isAdmin || acts_for.includes(me.id));
        const agent = agents.find(({ id }) => id === chosen) ?? agents[0];
        const people = agent?.acts_for.filter((id) => me.isAdmin || id === me.id) ?? [];
        return (
          <>
            <div className="columns">
              <TextField label="Name" name="name" defaultValue={item?.name} />
              <TextField
                label="Id"
                name="id"
                required
                readOnly={item !== undefined}
                defaultValue={item?.id}
              />
              <Select
                label="Agent"
                name="agent"
                required
                options={agents.map(optionOf)}
                value={agent?.id}
                onChange={({ target }) => choose(target.value)}
              />
              {agent && agent.acts_for.length > 1 && (
                <Select
                  label="Acting for"
                  name="person"
                  options={people.map((id) => [id, personName(id)])}
                  defaultValue={item?.on_behalf_of}
                />
              )}
            </div>
            {agent && children?.(agent.id)}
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

/** The API would replace what has this id. */
export async function assertIsNew(kind: Kind, id: string): Promise<void> {
  try {
    await client.run(`${kind}.get`, { id });
  } catch (error) {
    if (problemOf(error).code === 'not_found') return;
    throw error;
  }
  throw mistake(`The id ${id} is taken.`, 'Choose another.');
}
