import type { DirectoryEntry } from '@toolgate/contracts/billing';
import { isJsonObject } from '@toolgate/contracts/json';
import { toMicros } from '@toolgate/contracts/primitives';
import { formatMicros } from '@toolgate/wording';
import { SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAll, useApi, usePaged } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  actionsColumn,
  Button,
  Empty,
  SearchField,
  Select,
  TableCard,
  Untrusted,
  type Column,
} from '../../ui';
import { GiveDialog } from './give';

const PAGE = 25;
const SUMMARY_LENGTH = 200;

/** Only the two plain kinds of price have one figure. */
function listedPrice(price: unknown): string {
  if (!isJsonObject(price)) return 'Not listed';
  const { amount, type, flatFee } = price;
  const usd = isJsonObject(amount) && amount.currency === 'USD' ? amount.value : amount;
  if (typeof usd !== 'number' || flatFee || (type !== 'PER_CALL' && type !== 'PER_RESULT'))
    return 'Varies';
  return `${formatMicros(toMicros(usd))} a ${type === 'PER_CALL' ? 'call' : 'result'}`;
}

export function Directory(): ReactNode {
  const { isOwner } = useMe();
  const [words, setWords] = useState('');
  const [category, setCategory] = useState('');
  const [chosen, choose] = useState<DirectoryEntry>();
  const whole = useApi('monid.directory', { limit: 1 }).data;
  const inUse = useAll('monid.endpoints.list', {}).data;
  const found = usePaged('monid.directory', {
    q: words.trim() || undefined,
    category: category || undefined,
    limit: PAGE,
  });
  const columns: Column<DirectoryEntry>[] = [
    {
      header: 'Endpoint',
      cell: ({ name, provider, description }) => (
        <>
          <Untrusted text={name} />{' '}
          <span className="muted">
            by <Untrusted text={provider} />
          </span>
          <small className="one-line">
            <Untrusted text={description.slice(0, SUMMARY_LENGTH)} />
          </small>
        </>
      ),
    },
    {
      header: 'Listed price',
      width: '11rem',
      hideOnPhone: true,
      cell: ({ price }) => listedPrice(price),
    },
  ];
  if (isOwner) {
    columns.push(
      actionsColumn('10rem', (entry) => (
        <Button small onClick={() => choose(entry)}>
          Give to an agent
        </Button>
      )),
    );
  }
  const filters = (
    <>
      <SearchField label="Search endpoints" value={words} onChange={setWords} />
      <Select
        label="Category"
        hideLabel
        options={[
          ['', 'All categories'],
          ...(whole?.categories ?? []).map((each) => [each, each] as const),
        ]}
        value={category}
        onChange={({ target }) => setCategory(target.value)}
      />
    </>
  );
  return (
    <TableCard
      title="All Monid endpoints"
      description={whole && `${whole.total.toLocaleString()} in all`}
      actions={<div className="filter-pair">{filters}</div>}
      query={found}
      columns={columns}
      rowKey={({ provider, endpoint }) => provider + endpoint}
      empty={<Empty icon={SearchX} title="No endpoint matches" />}
    >
      {chosen && (
        <GiveDialog
          address={chosen}
          id={
            inUse?.find(
              ({ provider, endpoint }) =>
                provider === chosen.provider && endpoint === chosen.endpoint,
            )?.id
          }
          onClose={() => choose(undefined)}
        />
      )}
    </TableCard>
  );
}
