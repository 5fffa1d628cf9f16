import { formError } from '../../../api/client';
import { Disclosure, TextArea, TextField } from '../../../ui';
import { methodFromCatalogue } from './catalogue-form';
import { HeadersField, headersIn, OwnAppFields, ownAppIn, PUBLIC_ONLY, WhoSignsIn } from './fields';
import type { Method } from './method';

async function gzipInBase64(file: File): Promise<string> {
  const packed = await new Response(
    file.stream().pipeThrough(new CompressionStream('gzip')),
  ).arrayBuffer();
  return btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
}

const OPENAPI: Method = {
  label: 'An OpenAPI document',
  Fields: () => (
    <>
      <TextField
        label="Document’s address"
        name="document"
        type="url"
        placeholder="https://api.example.com/openapi.json"
      />
      <TextField
        label="Or its file"
        name="file"
        type="file"
        accept=".json,.yaml,.yml"
        hint="OpenAPI 3.0 or 3.1, in JSON or YAML."
      />
      <TextField
        label="API’s address"
        name="base_url"
        type="url"
        hint={`Where calls go, needed with a file. ${PUBLIC_ONLY}`}
      />
      <HeadersField isPersonal={false} />
    </>
  ),
  async read(values) {
    const [file, address] = [values.file('file'), values.optional('document')];
    if (!file === !address)
      throw formError('Give the document’s address or its file, and not both.');
    const base_url = values.optional('base_url');
    if (file && !base_url) throw formError('A file needs the API’s address too.');
    const document = file ? { document_gzip: await gzipInBase64(file) } : { document: address };
    return {
      openapi: { ...document, base_url, headers: headersIn(values) },
    };
  },
};

const GITHUB: Method = {
  label: 'Kept to approved organisations',
  Fields: (props) => (
    <>
      <TextField
        label="Approved organisations"
        name="organisations"
        required
        placeholder="acme, acme-labs"
        hint="Nothing outside them is listed, read or changed."
      />
      <OwnAppFields required={false} />
      <WhoSignsIn {...props} />
      <Disclosure summary="A GitHub App, beside or in place of the OAuth app">
        <TextField label="App’s client id" name="app_id" />
        <TextArea
          label="App’s private key"
          name="private_key"
          code
          hint="The text of its .pem file. It is never shown again."
        />
      </Disclosure>
    </>
  ),
  read(values) {
    const oauth = values.optional('client_id') ? ownAppIn(values) : undefined;
    const app = values.optional('app_id')
      ? { client_id: values.text('app_id'), private_key: values.text('private_key') }
      : undefined;
    if (!oauth && !app) throw formError('Give an OAuth app, a GitHub App or both.');
    return { github: { organisations: values.list('organisations'), oauth, app } };
  },
};

/** These need more than a catalogue entry's `form` can say. */
const HAND_WRITTEN: Record<string, Method | undefined> = { openapi: OPENAPI, github: GITHUB };

/** How to connect a kind other than MCP. */
export function methodOfKind(kind = ''): Method | undefined {
  return HAND_WRITTEN[kind] ?? methodFromCatalogue(kind);
}
