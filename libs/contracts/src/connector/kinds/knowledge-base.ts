import { z } from 'zod';
import { Id, Name, Time } from '../../primitives/names';
import { ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';
import { connectionKind } from './kind';

const MAX_DOCUMENT_CHARACTERS = 1_000_000;

const operation = operationsOf('connector');
const access = ANY_PERSON;
const allPath = '/v1/connections/{id}/documents';
const path = `${allPath}/{document_id}`;

const InBase = z.strictObject({ id: Id.describe('Of the Knowledge Base connection.') });
const ById = InBase.extend({ document_id: Id });

const Content = {
  title: Name,
  text: z
    .string()
    .max(MAX_DOCUMENT_CHARACTERS, 'A document has at most 1,000,000 characters. Split it')
    .regex(/\S/, 'The document is empty')
    .refine((text) => !text.includes('\0'), 'This is not text. Save it as plain text or Markdown')
    .describe('Plain text or Markdown.'),
};

export const DocumentView = z.object({
  document_id: z.string(),
  title: z.string(),
  characters: z.int(),
  added_by: z.string(),
  updated_at: Time,
});
export type DocumentView = z.infer<typeof DocumentView>;

export const addDocument = operation({
  name: 'documents.add',
  summary: 'Add a document to a Knowledge Base',
  route: { method: 'POST', path: allPath, access },
  input: InBase.extend({ document_id: Id.optional().describe('Made up if absent.'), ...Content }),
  output: DocumentView,
  timeoutMs: 30_000,
});

export const listDocuments = operation({
  name: 'documents.list',
  summary: 'List a Knowledge Base’s documents',
  route: { method: 'GET', path: allPath, access },
  input: InBase.extend(Paging),
  output: pageOf(DocumentView),
});

export const getDocument = operation({
  name: 'documents.get',
  summary: 'Get a document with its text',
  route: { method: 'GET', path, access },
  setting: 'document',
  input: ById,
  output: DocumentView.extend({ text: z.string() }),
});

export const replaceDocument = operation({
  name: 'documents.replace',
  summary: 'Replace a document’s text. A member can replace only their own',
  route: { method: 'PUT', path, access },
  setting: 'document',
  input: ById.extend({ ...Content, title: Name.optional() }),
  output: DocumentView,
  timeoutMs: 30_000,
});

export const removeDocument = operation({
  name: 'documents.remove',
  summary: 'Remove a document. A member can remove only their own',
  route: { method: 'DELETE', path, access },
  setting: 'document',
  input: ById,
  timeoutMs: 30_000,
});

export const KNOWLEDGE_BASE_KIND = connectionKind({
  file: z.strictObject({}).describe('It needs no settings.'),
});
