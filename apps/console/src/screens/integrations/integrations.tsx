import type { AppView } from '@toolgate/contracts/policy';
import { Lock, Plus, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useAll } from '../../api/hooks';
import { useMe } from '../../api/session';
import { Avatar, Empty, Loaded, OpenButton, Page, SearchField, Select, Untrusted } from '../../ui';
import { AppBadge, CATEGORIES, StateChip, connectionPath } from './labels';
import { NextActionButton } from './next-action';
import { AddDialog } from './setup/connect-dialog';

const WITHOUT_BUTTON = ['ask_owner', 'ask_admin', 'wait'];

function AppCard({ card }: { card: AppView }): ReactNode {
  const { id, name, app, host, locked, teams, connected, next_action } = card;
  return (
    <li className="card stack tight app-card">
      <div className="app-card-head">
        <Avatar name={name} />
        <h3>
          <Link href={connectionPath(id)} className="row-link">
            <Untrusted text={name} />
          </Link>
        </h3>
        <AppBadge badge={card.badge} />
      </div>
      <p className="muted">
        <Untrusted
          text={
            (card.badge === 'not_verified' && host) ||
            (app?.purpose ?? host ?? 'It is not in the catalogue. Connect it by its address.')
          }
        />
      </p>
      {teams.length > 0 && <p className="hint">Needed by {teams.join(', ')}</p>}
      {locked && (
        <p className="hint locked">
          <Lock />
          {locked}
        </p>
      )}
      {connected && next_action && WITHOUT_BUTTON.includes(next_action.action) && (
        <p className="hint">{next_action.text}</p>
      )}
      <div className="row spread">
        <StateChip state={card.state} />
        <NextActionButton card={card} small />
      </div>
    </li>
  );
}

function sectionOf({ teams, connected }: AppView): string {
  if (teams.length > 0) return 'Your teams need these';
  return connected ? 'Connected' : 'Available';
}

/** The API gives the cards in the order of their sections. */
function Sections({ cards }: { cards: AppView[] }): ReactNode {
  if (cards.length === 0) {
    return (
      <Empty icon={SearchX} title="No integration matches">
        Any MCP server or OpenAPI document can be connected by its address.
      </Empty>
    );
  }
  return [...new Set(cards.map(sectionOf))].map((title) => (
    <section key={title} className="stack tight" aria-label={title}>
      <h2>{title}</h2>
      <ul className="grid">
        {cards
          .filter((card) => sectionOf(card) === title)
          .map((card) => (
            <AppCard key={card.id} card={card} />
          ))}
      </ul>
    </section>
  ));
}

export default function Integrations(): ReactNode {
  const { isAdmin } = useMe();
  const cards = useAll('apps.list', {});
  const [words, setWords] = useState('');
  const [category, setCategory] = useState('');

  // Monid has a screen of its own.
  const matches = ({ id, name, host, app }: AppView): boolean =>
    id !== 'monid' &&
    (category === '' || (app?.category ?? 'custom') === category) &&
    [name, id, host, app?.purpose].join(' ').toLowerCase().includes(words.trim().toLowerCase());

  return (
    <Page
      title="Integrations"
      description="Everything this workspace can connect"
      actions={
        isAdmin && (
          <OpenButton label="Add a connection" button={{ variant: 'primary', icon: Plus }}>
            {(close) => <AddDialog onClose={close} />}
          </OpenButton>
        )
      }
    >
      <div className="row">
        <SearchField label="Search apps" value={words} onChange={setWords} />
        <Select
          label="Category"
          hideLabel
          options={[['', 'All categories'], ...Object.entries(CATEGORIES)]}
          value={category}
          onChange={({ target }) => setCategory(target.value)}
        />
      </div>
      <Loaded query={cards}>{(all) => <Sections cards={all.filter(matches)} />}</Loaded>
    </Page>
  );
}
