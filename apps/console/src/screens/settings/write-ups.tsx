import type { WriteUp } from '@toolgate/contracts/guide-generator';
import { ExternalLink, NotebookPen } from 'lucide-react';
import type { ReactNode } from 'react';
import { change, useApi, usePaged } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  ActionButton,
  Card,
  Chip,
  DialogButton,
  Empty,
  LinkButton,
  Loaded,
  RelativeTime,
  ShowMore,
  Untrusted,
} from '../../ui';

const KINDS = { feature_request: 'Feature request', problem_report: 'Problem report' };

function WriteUpCard({ writeUp }: { writeUp: WriteUp }): ReactNode {
  const { id, status } = writeUp;
  const agentName = useNames('agents.list')(writeUp.agent);

  const reportUrl = useApi('write-ups.get', { id }, { enabled: status === 'sent' }).data
    ?.report_url;
  const about = (
    <>
      {KINDS[writeUp.kind]} by the AI agent <Untrusted text={agentName} />,{' '}
      <RelativeTime time={writeUp.created_at} />
    </>
  );
  return (
    <Card
      title={<Untrusted text={writeUp.title} />}
      description={about}
      actions={status === 'sent' ? <Chip tone="green">Sent</Chip> : <Chip>Draft</Chip>}
    >
      <p>
        <Untrusted text={writeUp.text} />
      </p>
      <div className="form-actions">
        <DialogButton
          label="Discard"
          title="Discard this write-up?"
          submit="Discard it"
          danger
          onSubmit={() => change('write-ups.discard', { id })}
        />
        {status === 'draft' && (
          <ActionButton
            label="Send to the owners"
            variant="primary"
            operation="write-ups.send"
            input={{ id }}
            done="Sent to the owners"
          />
        )}
        {reportUrl && (
          <LinkButton icon={ExternalLink} href={reportUrl} target="_blank" rel="noreferrer">
            File a report
          </LinkButton>
        )}
      </div>
    </Card>
  );
}

export function WriteUps(): ReactNode {
  const writeUps = usePaged('write-ups.list', { limit: 20 });
  const empty = (
    <Card>
      <Empty icon={NotebookPen} title="No write-ups">
        An agent can draft a feature request or a problem report. A person sends or discards it.
      </Empty>
    </Card>
  );
  return (
    <>
      <Loaded query={writeUps}>
        {(all) =>
          all.length === 0 ? empty : all.map((each) => <WriteUpCard key={each.id} writeUp={each} />)
        }
      </Loaded>
      <ShowMore more={writeUps.more} />
    </>
  );
}
