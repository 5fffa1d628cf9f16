import { entryOfKind, type SetupForm } from '@toolgate/catalogue';
import type { OperationName } from '@toolgate/client';
import type { ConnectionView, Kind } from '@toolgate/contracts/connector';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { useMe } from '../../api/session';
import { Badge, Card, EditButton, Facts, Loaded, TextField, Untrusted } from '../../ui';
import { GitHubPanel } from './github-panel';

type Props = Pick<ConnectionView, 'id' | 'kind'>;
type Panel = NonNullable<SetupForm['reach']>;
type ReachOperation<Verb extends string> = Extract<OperationName, `connections.${Kind}.${Verb}`>;
type Reach = Record<string, string | string[]>;

/** Whether calls of this kind are kept to projects or the like, which only an owner may change. */
export function hasReach(kind: string): boolean {
  return kind === 'github' || entryOfKind(kind)?.form?.reach !== undefined;
}

function ReachValue({ value = '' }: { value?: string | string[] }): ReactNode {
  if (typeof value === 'string') return <Untrusted text={value} />;
  return (
    <div className="row">
      {value.map((item) => (
        <Badge key={item}>{item}</Badge>
      ))}
    </div>
  );
}

function CataloguePanel({ id, kind, panel }: Props & { panel: Panel }): ReactNode {
  const { title, description, labels, edits } = panel;
  const { name } = edits;
  const { isOwner } = useMe();
  const read = `connections.${kind}.get` as ReachOperation<'get'>;
  const query = useApi(read, { id });
  const listIn = (reach: object): string[] => (reach as Reach)[name] as string[];
  const edit = isOwner && query.data && (
    <EditButton
      label={`Edit ${name}`}
      title={`Approved ${name}`}
      done={`${labels[name]} saved`}
      read={read}
      write={`connections.${kind}.set` as ReachOperation<'set'>}
      target={{ id }}
      fieldsIn={(values) => ({ [name]: values.list(name) })}
      fieldsOf={(reach) => ({ [name]: listIn(reach) })}
    >
      {(reach) => <TextField {...edits} required defaultValue={listIn(reach).join(', ')} />}
    </EditButton>
  );
  const factsOf = (reach: object): [string, ReactNode][] =>
    Object.entries(labels).map(([field, label]) => [
      label,
      <ReachValue value={(reach as Reach)[field]} />,
    ]);
  return (
    <Card title={title} description={description} actions={edit}>
      <Loaded query={query}>
        {(reach) => <Facts facts={Object.fromEntries(factsOf(reach))} />}
      </Loaded>
    </Card>
  );
}

export function ReachPanel({ id, kind }: Props): ReactNode {
  if (kind === 'github') return <GitHubPanel id={id} />;
  const panel = entryOfKind(kind)?.form?.reach;
  return panel && <CataloguePanel id={id} kind={kind} panel={panel} />;
}
