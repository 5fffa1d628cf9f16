import type { GitHubView } from '@toolgate/contracts';
import { ExternalLink } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { change, useApi, usePaged } from '../../api/hooks';
import { useMe } from '../../api/session';
import {
  Badge,
  Button,
  Card,
  Checkbox,
  Chip,
  DialogButton,
  Facts,
  FormDialog,
  LinkButton,
  Loaded,
  SearchField,
  ShowMore,
  TextField,
  Untrusted,
  type Values,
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
function RepositoryPicker({
  id,
  view,
  onClose,
}: {
  id: string;
  view: GitHubView;
  onClose(): void;
}): ReactNode {
  const listed = usePaged('connections.github.repositories', { id });
  const [isAll, setAll] = useState(view.repositories === undefined);
  const [picked, setPicked] = useState(view.repositories ?? []);
  const [words, setWords] = useState('');
  const without = (name: string): string[] =>
    picked.filter((each) => each.toLowerCase() !== name.toLowerCase());
  const organisations = view.organisations.map(({ login }) => login);
  const save = (): Promise<unknown> =>
    change('connections.github.set', {
      id,
      organisations,
      repositories: isAll ? undefined : picked,
    });
  return (
    <FormDialog
      title="Pick repositories"
      submit="Save"
      done="Repositories saved"
      onSubmit={save}
      onClose={onClose}
    >
      <Checkbox
        label="Every repository of the approved organisations"
        checked={isAll}
        onChange={() => setAll(!isAll)}
      />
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
    </FormDialog>
  );
}

function GitHubActions({ id, view }: { id: string; view: GitHubView }): ReactNode {
  const [isPicking, setPicking] = useState(false);
  function approve(values: Values): Promise<unknown> {
    const organisations = values.list('organisations');
    const isApproved = (name: string): boolean =>
      organisations.some((login) => name.toLowerCase().startsWith(`${login.toLowerCase()}/`));
    return change('connections.github.set', {
      id,
      organisations,
      repositories: view.repositories?.filter(isApproved),
    });
  }
  return (
    <>
      <DialogButton
        label="Edit organisations"
        button={{ small: true }}
        title="Approved organisations"
        submit="Save"
        done="Organisations saved"
        onSubmit={approve}
      >
        <TextField
          label="Organisations"
          name="organisations"
          required
          defaultValue={view.organisations.map(({ login }) => login).join(', ')}
          hint="Their logins, parted by commas."
        />
      </DialogButton>
      <Button small onClick={() => setPicking(true)}>
        Pick repositories
      </Button>
      {isPicking && <RepositoryPicker id={id} view={view} onClose={() => setPicking(false)} />}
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
      actions={isOwner && github.data && <GitHubActions id={id} view={github.data} />}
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

export function JiraPanel({ id }: { id: string }): ReactNode {
  const { isOwner } = useMe();
  const jira = useApi('connections.jira.get', { id });
  const edit = isOwner && jira.data && (
    <DialogButton
      label="Edit projects"
      button={{ small: true }}
      title="Approved projects"
      submit="Save"
      done="Projects saved"
      onSubmit={(values) =>
        change('connections.jira.set', { id, projects: values.list('projects') })
      }
    >
      <TextField
        label="Project keys"
        name="projects"
        required
        defaultValue={jira.data.projects.join(', ')}
        hint="Such as the OPS of OPS-12, parted by commas."
      />
    </DialogButton>
  );
  return (
    <Card title="Jira" description="Calls keep to this site and these projects." actions={edit}>
      <Loaded query={jira}>
        {({ site, projects }) => (
          <Facts
            facts={{
              Site: <Untrusted text={site} />,
              Projects: (
                <div className="row">
                  {projects.map((key) => (
                    <Badge key={key}>{key}</Badge>
                  ))}
                </div>
              ),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}
