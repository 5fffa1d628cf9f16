import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useApi } from '../../api/hooks';
import { Loaded, Page } from '../../ui';
import { ApprovalCard } from './card';

export default function OneApproval(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return (
    <Page title="Approval" back={{ to: '/approvals', label: 'Approvals' }} narrow>
      <Loaded query={useApi('approvals.get', { id })}>
        {(approval) => <ApprovalCard approval={approval} />}
      </Loaded>
    </Page>
  );
}
