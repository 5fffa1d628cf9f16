import { isJsonObject } from '@toolgate/contracts/json';
import type { Explanation, ToolView } from '@toolgate/contracts/policy';
import type { Agent } from '@toolgate/contracts/workspace';
import { Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { client } from '../../api/client';
import { useAll, useApi } from '../../api/hooks';
import { optionOf, useMe, useNames } from '../../api/session';
import { Card, CopyField, Empty, Form, Loaded, Select, type Values } from '../../ui';
import { Verdict } from '../agents/tester';
import { ArgumentFields, argumentsIn } from './argument-fields';
import type { ViewedConnection } from './viewed-connection';

/** The call is only checked, as the chosen agent's, so that trying is no way round any rule. */
function TryTool({
  id,
  tools,
  agents,
}: {
  id: string;
  tools: ToolView[];
  agents: Agent[];
}): ReactNode {
  const [toolName, chooseTool] = useState('');
  const [agentId, chooseAgent] = useState('');
  const [explanation, explain] = useState<Explanation>();
  const personName = useNames('people.list');
  const tool = tools.find(({ name }) => name === toolName) ?? (tools[0] as ToolView);
  const agent = agents.find((each) => each.id === agentId) ?? (agents[0] as Agent);
  const review = useApi('connections.tools.review', { id, upstream_name: tool.upstream_name });
  const given = review.data?.definition.inputSchema;
  const schema = isJsonObject(given) ? given : {};

  async function check(values: Values): Promise<void> {
    const call = {
      tool: tool.name,
      arguments: argumentsIn(values, schema),
      on_behalf_of: values.optional('person'),
    };
    explain(await client.run('agents.check', { id: agent.id, ...call }));
  }

  return (
    <div className="stack" onChange={() => explain(undefined)}>
      <Form submit="Check this call" onSubmit={check}>
        <div className="columns">
          <Select
            label="Tool"
            options={tools.map(({ name, upstream_name }) => [name, upstream_name])}
            value={tool.name}
            onChange={({ target }) => chooseTool(target.value)}
          />
          <Select
            label="As agent"
            options={agents.map(optionOf)}
            value={agent.id}
            onChange={({ target }) => chooseAgent(target.value)}
          />
          {agent.acts_for.length > 1 && (
            <Select
              label="Acting for"
              name="person"
              options={agent.acts_for.map((person) => [person, personName(person)])}
            />
          )}
        </div>
        <Loaded query={review}>{() => <ArgumentFields key={tool.name} schema={schema} />}</Loaded>
      </Form>
      {explanation && <Verdict {...explanation} />}
    </div>
  );
}

function TryCard({ id }: { id: string }): ReactNode {
  const toolsOn = useAll('connections.tools.list', { id, state: 'on' });
  const allAgents = useAll('agents.list', {});
  const none = (
    <Empty icon={Wrench} title="Nothing to try yet">
      It takes an agent, and a tool that is turned on.
    </Empty>
  );
  return (
    <Card
      title="Try a tool"
      description="Put a call through every check as one of your agents. Nothing is sent."
    >
      <Loaded query={toolsOn}>
        {(tools) => (
          <Loaded query={allAgents}>
            {(agents) =>
              tools.length > 0 && agents.length > 0 ? (
                <TryTool id={id} tools={tools} agents={agents} />
              ) : (
                none
              )
            }
          </Loaded>
        )}
      </Loaded>
    </Card>
  );
}

export function AskTab({ card }: ViewedConnection): ReactNode {
  const { isAdmin } = useMe();
  const questions = card.app?.questions ?? [
    `What can you do with the ${card.id} tools?`,
    `Which of the ${card.id} tools would wait for my approval?`,
  ];
  return (
    <>
      <Card
        title="Ask your agent"
        description="Copy a question into a chat with an agent that has these tools."
      >
        <div className="stack tight questions">
          {questions.map((question, index) => (
            <CopyField key={question} label={`Question ${index + 1}`} value={question} />
          ))}
        </div>
      </Card>
      {isAdmin && <TryCard id={card.id} />}
    </>
  );
}
