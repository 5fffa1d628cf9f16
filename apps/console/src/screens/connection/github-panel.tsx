import type { GitHubReach, GitHubView } from '@toolgate/contracts/connector';
import { ExternalLink } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApi, usePaged } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  Card,
  Checkbox,
  Chip,
  EditButton,
  Facts,
  LinkButton,
  Loaded,
  SearchField,
  ShowMore,
  TextField,
} from '../../ui';

type Organisation = GitHubView['organisations'][number];

function Installation({ installation, requested }: Organisation): ReactNode {
  if (installation === 'active') return <Chip tone="green">App installed</Chip>;
  if (installation === 'suspended') return <Chip tone="red">App suspended</Chip>;
  return (
    installation && <Chip tone="amber">{requested ? 'Install requested' : 'Pending install'}</Chip>
  );
}

/** Picks are kept apart from the list, of which only some pages may have been read. */
function RepositoryPicker({ id, view }: { id: string; view: GitHubView }): ReactNode {
  const listed = usePaged('connections.github.repositories', { id });
  const [isAll, setAll] = useState(view.repositories === undefined);
  const [picked, setPicked] = useState(view.repositories ?? []);
  const [words, setWords] = useState('');
  const without = (name: string): string[] =>
    picked.filter((each) => each.toLowerCase() !== name.toLowerCase());
  return (
    <>
      <Checkbox
        label="Every repository of the approved organisations"
        name="all"
        checked={isAll}
        onChange={() => setAll(!isAll)}
      />
      <input type="hidden" name="picked" value={picked.join(' ')} />
      {!isAll && (
        <Loaded query={listed}>
          {(repositories) => (
            <>
              <div className="row">
                <SearchField label="Search repositories" value={words} onChange={setWords} />
              </div>
              <div className="picker">
                {repositories
                  .filter(({ name }) => name.toLowerCase().includes(words.toLowerCase()))
                  .map(({ name }) => (
                    <Checkbox
                      key={name}
                      label={name}
                      checked={without(name).length < picked.length}
                      onChange={({ target }) =>
                        setPicked(target.checked ? [...picked, name] : without(name))
                      }
                    />
                  ))}
                <ShowMore more={listed.more} />
              </div>
              <p className="hint">{picked.length} picked</p>
            </>
          )}
        </Loaded>
      )}
    </>
  );
}

function reachOf({ organisations, repositories }: GitHubView): GitHubReach {
  return { organisations: organisations.map(({ login }) => login), repositories };
}

/** An organisation that is no longer approved takes its picks with it. */
function withApprovedPicks<Reach extends GitHubReach>(reach: Reach): Reach {
  const isApproved = (name: string): boolean =>
    reach.organisations.some((login) => name.toLowerCase().startsWith(`${login.toLowerCase()}/`));
  return { ...reach, repositories: reach.repositories?.filter(isApproved) };
}

function GitHubActions({ id }: { id: string }): ReactNode {
  const form = {
    read: 'connections.github.get',
    write: 'connections.github.set',
    target: { id },
    fieldsOf: reachOf,
  } as const;
  return (
    <>
      <EditButton
        {...form}
        label="Edit organisations"
        title="Approved organisations"
        done="Organisations saved"
        fieldsIn={(values) => ({ organisations: values.list('organisations') })}
        adjust={withApprovedPicks}
      >
        {(view) => (
          <TextField
            label="Organisations"
            name="organisations"
            required
            defaultValue={reachOf(view).organisations.join(', ')}
            hint="Their logins, parted by commas."
          />
        )}
      </EditButton>
      <EditButton
        {...form}
        label="Pick repositories"
        title="Pick repositories"
        done="Repositories saved"
        fieldsIn={(values) => ({
          repositories: values.checked('all') ? undefined : values.list('picked'),
        })}
      >
        {(view) => <RepositoryPicker id={id} view={view} />}
      </EditButton>
    </>
  );
}

export function GitHubPanel({ id }: { id: string }): ReactNode {
  const { isOwner } = useMe();
  const github = useApi('connections.github.get', { id });
  return (
    <Card
      title="GitHub"
      description="Nothing outside these is listed, read or changed."
      actions={isOwner && github.data && <GitHubActions id={id} />}
    >
      <Loaded query={github}>
        {({ organisations, repositories, linked_members, install_url }) => (
          <Facts
            facts={{
              Organisations: (
                <div className="stack tight">
                  {organisations.map((each) => (
                    <div key={each.login} className="row">
                      {each.login}
                      <Installation {...each} />
                    </div>
                  ))}
                </div>
              ),
              Repositories: repositories ? repositories.join(', ') || 'None' : 'All of them',
              'Linked members': linked_members,
              'GitHub App': install_url?.startsWith('http') && (
                <LinkButton
                  small
                  icon={ExternalLink}
                  href={install_url}
                  target="_blank"
                  rel="noreferrer"
                >
                  Install on GitHub
                </LinkButton>
              ),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}
