import { withheld } from '@toolgate/contracts/config';
import { documentForm, KINDS } from '@toolgate/contracts/connector';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';

// Any part of an address may be a secret, so only what is plainly none is shown.
const PLAIN_URL =
  /^https?:\/\/[^/@?#\\]+(\/(mcp|sse|api|rest|v\d{1,2}|(openapi|swagger)\.\w{3,4}))*\/?$/;
const VAULT_REFERENCE = /^(\w{1,10} )?\{\{secrets\.\w+\}\}$/;

const FLAG = /^(-[A-Za-z]|--[a-z-]{1,40})$/;
const SECRET_FLAG = /^-.*(key|token|secret|pass|pwd|auth|credential)|^-p$/i;
const PATH = /^(\.{1,2}|(\.{0,2}|~)(\/[\w.@ -]{1,24})+\/?)$/;
const PACKAGE = /^(@[a-z-]+\/)?[a-z-]*(mcp|server)[a-z-]*(@(latest|[\d.]+))?$/;

const SECRET_FIELDS = ['api_key', 'client_secret', 'private_key'];
const PLAIN_FIELDS = [
  ...['client_id', 'sign_in', 'scopes'],
  ...Object.values(KINDS).flatMap(({ plainFields = [] }) => plainFields),
];

/** As `withheld` takes it. */
type Place = [delimiter: string, ...path: (string | number)[]];

function isPlainArgument(argument: string, before: string = ''): boolean {
  if (FLAG.test(argument)) return true;
  return !SECRET_FLAG.test(before) && (PATH.test(argument) || PACKAGE.test(argument));
}

function textAt(text: string, place: Place): string {
  const field = String(place.at(-1));
  if (VAULT_REFERENCE.test(text)) return text;
  // As in an import, the variable holds the whole value and is named for the connection and the setting.
  const [delimiter, id = '', section] = place;
  if (section === 'headers' || section === 'env') return withheld(delimiter, id, field);
  const isSecret =
    SECRET_FIELDS.includes(field) || (place.length > 3 && place.at(-2) === 'server_variables');
  const isPlain = PLAIN_FIELDS.includes(field) || PLAIN_URL.test(text);
  return isPlain && !isSecret ? text : withheld(...place);
}

function valueAt(value: unknown, place: Place): unknown {
  const field = place.at(-1);
  if (field === 'document' && documentForm(value) !== 'url') return value;
  if (typeof value === 'string') return textAt(value, place);
  if (isJsonObject(value)) return withholdSecrets(value, place);
  if (!Array.isArray(value)) return value;
  return (value as string[]).map((item, index, items) => {
    if (field !== 'args') return valueAt(item, place);
    return isPlainArgument(item, items[index - 1]) ? item : withheld(...place, index + 1);
  });
}

/** A connection's set-up, fit to be shown. Text in a field that is not known here is withheld. */
export function withholdSecrets(setup: JsonObject, place: Place): JsonObject {
  // A file's packed copy is made anew each time that the configuration is read.
  const isPackedFile = setup.document !== undefined && documentForm(setup.document) === 'file';
  const fields = Object.entries(setup).filter(([key]) => !isPackedFile || key !== 'document_gzip');
  return Object.fromEntries(fields.map(([key, value]) => [key, valueAt(value, [...place, key])]));
}
