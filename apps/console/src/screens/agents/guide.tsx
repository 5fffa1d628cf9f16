import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { Card, Loaded, Select, UntrustedBlock, useQueryValue, type Option } from '../../ui';

export function AgentGuide({ id }: { id: string }): ReactNode {
  const [chosen, choose] = useQueryValue('page');
  const guide = useApi('agents.guide.get', { id });
  const page = chosen || guide.data?.pages[0]?.id || '';
  const text = useApi('agents.guide.page', { id, page }, { enabled: page !== '' });
  return (
    <Loaded query={guide}>
      {({ instructions, pages }) => (
        <>
          <Card title="Instructions" description="What the agent is told when it connects.">
            <UntrustedBlock label="Instructions" text={instructions} />
          </Card>
          <Card
            title="Pages and ready jobs"
            description="Written from its settings as they are now, and shown as it reads them."
          >
            <Select
              label="Page"
              hideLabel
              options={pages.map((each): Option => [each.id, each.title])}
              value={page}
              onChange={({ target }) => choose(target.value)}
            />
            <Loaded query={text}>
              {({ title, markdown }) => <UntrustedBlock label={title} text={markdown} />}
            </Loaded>
          </Card>
        </>
      )}
    </Loaded>
  );
}
