import type { Input } from '@toolgate/client';
import type { DocumentView } from '@toolgate/contracts/connector';
import { FileText, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formError } from '../../api/client';
import { change, useApi, usePaged } from '../../api/hooks';
import { useMe, useNames } from '../../api/session';
import {
  actionsColumn,
  ConfirmButton,
  Dialog,
  DialogButton,
  EditDialog,
  Empty,
  Loaded,
  TableCard,
  TextArea,
  TextField,
  timeColumn,
  Untrusted,
  UntrustedBlock,
  type Column,
  type Values,
} from '../../ui';

function DocumentFields({ title, text }: { title?: string; text?: string }): ReactNode {
  return (
    <>
      <TextField label="Title" name="title" required defaultValue={title} />
      <TextArea label="Text" name="text" rows={10} defaultValue={text} />
      <TextField
        label="Or a file"
        name="file"
        type="file"
        accept=".md,.markdown,.txt,text/*"
        hint="Plain text or Markdown. It takes the place of the text above."
      />
    </>
  );
}

async function contentIn(values: Values): Promise<{ title: string; text: string }> {
  const text = (await values.file('file')?.text()) ?? values.raw('text');
  if (text.trim() === '')
    throw formError('The document is empty.', 'Type its text, or choose a file.');
  return { title: values.text('title'), text };
}

function DocumentText({ place }: { place: Input<'documents.get'> }): ReactNode {
  return (
    <Loaded query={useApi('documents.get', place)}>
      {({ text }) => <UntrustedBlock label="Text" text={text} />}
    </Loaded>
  );
}

function OpenDocument({
  id,
  document,
  mayEdit,
  onClose,
}: {
  id: string;
  document: DocumentView;
  mayEdit: boolean;
  onClose(): void;
}): ReactNode {
  const place = { id, document_id: document.document_id };
  const dialog = { wide: true, title: <Untrusted text={document.title} />, onClose };
  return mayEdit ? (
    <EditDialog
      {...dialog}
      read="documents.get"
      write="documents.replace"
      target={place}
      fieldsIn={contentIn}
      fieldsOf={({ title, text }) => ({ title, text })}
      done="Document saved"
    >
      {({ title, text }) => <DocumentFields title={title} text={text} />}
    </EditDialog>
  ) : (
    <Dialog {...dialog}>
      <DocumentText place={place} />
    </Dialog>
  );
}

export function Documents({ id }: { id: string }): ReactNode {
  const me = useMe();
  const personName = useNames('people.list');
  const [opened, open] = useState<DocumentView>();
  const mayEdit = ({ added_by }: DocumentView): boolean => me.isAdmin || added_by === me.id;
  const columns: Column<DocumentView>[] = [
    {
      header: 'Title',
      cell: (document) => (
        <>
          <button className="row-link" onClick={() => open(document)}>
            <Untrusted text={document.title} />
          </button>
          <small>{document.characters.toLocaleString()} characters</small>
        </>
      ),
    },
    {
      header: 'Added by',
      width: '10rem',
      hideOnPhone: true,
      cell: ({ added_by }) => <Untrusted text={personName(added_by)} />,
    },
    timeColumn('Changed', ({ updated_at }) => updated_at),
    actionsColumn(
      '7rem',
      (document) =>
        mayEdit(document) && (
          <ConfirmButton
            label="Remove"
            title="Remove this document?"
            description={<Untrusted text={document.title} />}
            done="Document removed"
            onSubmit={() => change('documents.remove', { id, document_id: document.document_id })}
          />
        ),
    ),
  ];
  const add = (
    <DialogButton
      wide
      label="Add a document"
      button={{ small: true, icon: Plus }}
      submit="Add"
      done="Document added"
      onSubmit={async (values, send) => send('documents.add', { id, ...(await contentIn(values)) })}
    >
      <DocumentFields />
    </DialogButton>
  );
  return (
    <TableCard
      title="Documents"
      description="Agents that have this connection can search and read all of them."
      actions={add}
      query={usePaged('documents.list', { id })}
      columns={columns}
      rowKey={({ document_id }) => document_id}
      empty={
        <Empty icon={FileText} title="No documents yet">
          Add policies, price lists or anything else that agents should know.
        </Empty>
      }
    >
      {opened && (
        <OpenDocument
          id={id}
          document={opened}
          mayEdit={mayEdit(opened)}
          onClose={() => open(undefined)}
        />
      )}
    </TableCard>
  );
}
