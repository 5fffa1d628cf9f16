import type { App } from '@toolgate/contracts/policy';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { Card, Facts, Loaded } from '../../ui';

type Guide = Pick<App, 'guide' | 'risks' | 'tasks' | 'records'>;

const FOR_ANY_SERVER: Guide = {
  guide: [
    'Connect it by its address, and sign in if it asks.',
    'Read each tool’s description, and check whether Toolgate has rightly marked it as a read or a change.',
    'Turn on the tools that agents may use. All start off.',
    'When the server adds or changes a tool, Toolgate holds it until an owner accepts it.',
  ],
  risks: [
    'It is not in the catalogue, so Toolgate knows its tools only by their names and the server’s own hints.',
    'Whoever runs it sees all that agents send, and writes what they read back.',
  ],
  tasks: [],
  records: [],
};

const items = (sentences: string[]): ReactNode =>
  sentences.map((text) => <li key={text}>{text}</li>);

function GuideCards({ guide, risks, tasks, records }: Guide): ReactNode {
  return (
    <>
      <Card title="Set-up">
        <ol className="prose-list">{items(guide)}</ol>
      </Card>
      <Card title="Known risks">
        <ul className="prose-list">{items(risks)}</ul>
      </Card>
      {tasks.length > 0 && (
        <Card title="Common tasks">
          {tasks.map(({ title, steps }) => (
            <div key={title} className="stack tight">
              <strong>{title}</strong>
              <ol className="prose-list">
                {steps.map(({ why, tools }) => (
                  <li key={why}>
                    {why} <code className="muted">{tools.join(' or ')}</code>
                  </li>
                ))}
              </ol>
            </div>
          ))}
        </Card>
      )}
      {records.length > 0 && (
        <Card title="Its records">
          <Facts facts={Object.fromEntries(records.map(({ name, about }) => [name, about]))} />
        </Card>
      )}
    </>
  );
}

export function GuideTab({ app }: { app?: string }): ReactNode {
  const entry = useApi('apps.get', { id: app ?? '' }, { enabled: app !== undefined });
  if (app === undefined) return <GuideCards {...FOR_ANY_SERVER} />;
  return <Loaded query={entry}>{(guide) => <GuideCards {...guide} />}</Loaded>;
}
