import type { ReactNode } from 'react';
import { useMe } from '../../api/session';
import { Page, Tabs } from '../../ui';
import { Notifications } from './notifications';
import { People } from './people';
import { SingleSignOn } from './single-sign-on';
import { Teams } from './teams';
import { Email, General } from './workspace';
import { WriteUps } from './write-ups';

export default function Settings(): ReactNode {
  const hidden = !useMe().isAdmin;
  return (
    <Page title="Settings" narrow>
      <Tabs
        label="Settings"
        tabs={[
          { id: 'general', label: 'General', content: <General />, hidden },
          { id: 'people', label: 'People', content: <People />, hidden },
          { id: 'teams', label: 'Teams', content: <Teams />, hidden },
          { id: 'email', label: 'E-mail', content: <Email />, hidden },
          { id: 'notifications', label: 'Notifications', content: <Notifications />, hidden },
          { id: 'sso', label: 'Single sign-on', content: <SingleSignOn />, hidden },
          { id: 'write-ups', label: 'Write-ups', content: <WriteUps /> },
        ]}
      />
    </Page>
  );
}
