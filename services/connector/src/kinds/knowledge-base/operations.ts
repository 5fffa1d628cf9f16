import { newId, randomHex } from '@toolgate/bus';
import {
  addDocument,
  CONNECTIONS,
  DocumentView,
  getDocument,
  listDocuments,
  removeDocument,
  replaceDocument,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { toPage } from '@toolgate/contracts/operation';
import { checkDocumentAccess } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { sha256, type RecordReader, type ServiceContext } from '@toolgate/service';
import { hasUnspaced } from '@toolgate/text';
import { DOCUMENT_SETS, type Documents, type DocumentSet, type StoredDocument } from './store';

const MAX_DOCUMENTS = 20_000;
const MAX_CHARACTERS = 200_000_000;

type Content = Pick<StoredDocument, 'title' | 'text'>;

interface Target {
  id: string;
  document_id: string;
}

async function documentSetOf(
  reader: RecordReader,
  caller: Caller,
  id: string,
): Promise<DocumentSet> {
  const connection = await reader.get(CONNECTIONS, caller.workspace, id);
  found(connection?.kind === 'knowledge_base' ? connection : undefined, `Knowledge Base "${id}"`);
  const set = await reader.get(DOCUMENT_SETS, caller.workspace, id);
  return set ?? { id: randomHex(16), documents: 0, characters: 0 };
}

function withCountsAfter(set: DocumentSet, before?: Content, after?: Content): DocumentSet {
  const documents = set.documents + Number(Boolean(after)) - Number(Boolean(before));
  const characters = set.characters + (after?.text.length ?? 0) - (before?.text.length ?? 0);
  if (documents > MAX_DOCUMENTS || characters > MAX_CHARACTERS) {
    throw new ToolgateError('conflict', {
      why: 'A Knowledge Base holds at most 20,000 documents and 200 million characters.',
      next_step: 'Remove some documents, or connect a second Knowledge Base.',
    });
  }
  return { id: set.id, documents, characters };
}

function changeable(stored: StoredDocument | undefined, caller: Caller, id: string): Content {
  const document = found(stored, `document "${id}"`);
  if (caller.role !== 'member' || document.added_by === caller.id) return document;
  const why = 'Only the person who added a document, an admin or an owner can change it.';
  throw new ToolgateError('forbidden', { why });
}

/** The audit log outlives the document, so it holds none of its text. */
function traceOf(document: Content | undefined): object | undefined {
  if (document === undefined) return undefined;
  return { title: document.title, characters: document.text.length, sha256: sha256(document.text) };
}

function tidy(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export function serveDocuments(context: ServiceContext, documents: Documents): void {
  const { records, versions } = context;

  versions.define(getDocument, async ({ id, document_id }, { caller, records, session }) => {
    const set = await records.get(DOCUMENT_SETS, caller.workspace, id);
    const stored = set && (await documents.findOne({ shelf: set.id, document_id }, { session }));
    return stored ? [stored.title, stored.text] : undefined;
  });

  /** Checks the access lists for members only, since owners and admins write those lists. */
  const serve: ServiceContext['serve'] = (operation, handle) =>
    context.serve(operation, async (input, caller) => {
      const { id } = input as { id: string };
      if (caller.role === 'member') await context.ask(checkDocumentAccess, caller, { id });
      return handle(input, caller);
    });

  /** Stores what `revise` makes of a document, with its audit entry, in one transaction. */
  function write(
    caller: Caller,
    { id, document_id }: Target,
    action: string,
    revise: (before: StoredDocument | undefined) => Content | undefined,
  ): Promise<StoredDocument | undefined> {
    const { workspace } = caller;
    return records.change(caller, async (change, session) => {
      const set = await documentSetOf(change, caller, id);
      const key = { shelf: set.id, document_id };
      const before = (await documents.findOne(key, { session })) ?? undefined;
      const content = revise(before);
      const after = content && {
        ...key,
        ...content,
        workspace,
        is_unspaced: hasUnspaced(content.title + content.text) || undefined,
        characters: content.text.length,
        added_by: before?.added_by ?? caller.id,
        updated_at: new Date().toISOString(),
      };
      await change.set(DOCUMENT_SETS, { workspace, id }, withCountsAfter(set, before, after));
      if (after) await documents.replaceOne(key, after, { session, upsert: true });
      else await documents.deleteOne(key, { session });
      const target = `${id}/${document_id}`;
      change.note(workspace, { action, target, before: traceOf(before), after: traceOf(after) });
      return after;
    });
  }

  serve(addDocument, async ({ id, document_id = newId('doc'), title, text }, caller) => {
    const added = await write(caller, { id, document_id }, 'document.added', (before) => {
      if (before === undefined) return { title, text: tidy(text) };
      const why = `The document "${document_id}" already exists.`;
      throw new ToolgateError('conflict', { why, next_step: 'Replace it, or use another id.' });
    });
    return DocumentView.parse(added);
  });

  serve(replaceDocument, async ({ title, text, ...target }, caller) => {
    const replaced = await write(caller, target, 'document.replaced', (before) => {
      const old = changeable(before, caller, target.document_id);
      return { title: title ?? old.title, text: tidy(text) };
    });
    return DocumentView.parse(replaced);
  });

  serve(removeDocument, async (target, caller) => {
    await write(caller, target, 'document.removed', (before) => {
      changeable(before, caller, target.document_id);
      return undefined;
    });
    return {};
  });

  serve(listDocuments, async ({ id, limit, cursor = '' }, caller) => {
    const filter = {
      shelf: (await documentSetOf(records, caller, id)).id,
      document_id: { $gt: cursor },
    };
    const listed = await documents
      .find(filter, { projection: { text: 0 }, sort: { document_id: 1 }, limit: limit + 1 })
      .toArray();
    const views = listed.map((each) => DocumentView.parse(each));
    return toPage(views, limit, ({ document_id }) => document_id);
  });

  serve(getDocument, async ({ id, document_id }, caller) => {
    const setId = (await documentSetOf(records, caller, id)).id;
    const stored = (await documents.findOne({ shelf: setId, document_id })) ?? undefined;
    return getDocument.output.parse(found(stored, `document "${document_id}"`));
  });
}
