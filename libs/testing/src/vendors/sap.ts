import type { JsonObject } from '@toolgate/contracts/json';
import { Router, type Request, type Response } from 'express';
import { basic, originOf, queryOf, serveVendor, type VendorStandIn } from './stand-in';

export interface SapService {
  /** By name. A row's first field is its key. */
  entitySets: Record<string, JsonObject[]>;
  /** These answer a GET, as a V2 function import that changes data may. */
  functionImports?: string[];
}

export interface SapTenant {
  user: string;
  password: string;
  /** By root path. Any other service answers 403, as one with no arrangement does. */
  services: Record<string, SapService>;
  /** The most rows that the server gives at once. */
  pageSize: number;
}

export interface SapStandIn extends VendorStandIn {
  functionsRun: string[];
  failedSignIns(): number;
}

function isV4(request: Request): boolean {
  return request.path.startsWith('/sap/opu/odata4/');
}

function refuse(request: Request, response: Response, status: number, text: string): void {
  const message = isV4(request) ? text : { lang: 'en', value: text };
  response.status(status).json({ error: { code: '/IWBEP/CM_MGW_RT/020', message } });
}

function serviceDocument(request: Request, service: SapService): JsonObject {
  const names = Object.keys(service.entitySets);
  if (!isV4(request)) return { d: { EntitySets: names } };
  const functions = (service.functionImports ?? []).map((name) => ({
    name,
    url: name,
    kind: 'FunctionImport',
  }));
  return { value: [...names.map((name) => ({ name, url: name })), ...functions] };
}

function sendRows(request: Request, response: Response, all: JsonObject[], size: number): void {
  const query = queryOf(request);
  const foreignCount = isV4(request) ? '$inlinecount' : '$count';
  const filter = /^(?:(\w+) eq '(.*)')?$/.exec(query.get('$filter') ?? '');
  if (!filter || query.has(foreignCount) || request.originalUrl.includes('+')) {
    return refuse(request, response, 400, 'Invalid system query option');
  }
  const [, field, value] = filter;
  const rows = all.filter((row) => !field || row[field] === value?.replaceAll("''", "'"));
  const skip = Number(query.get('$skip') ?? 0);
  const wanted = rows.slice(skip, skip + Number(query.get('$top') ?? rows.length));
  const page = wanted.slice(0, size);
  const link = `${originOf(request)}${request.path}?$skiptoken=${skip + size}`;
  const next = wanted.length > size ? link : undefined;
  if (isV4(request)) {
    const count = query.get('$count') === 'true' ? rows.length : undefined;
    return void response.json({ '@odata.count': count, value: page, '@odata.nextLink': next });
  }
  const count = query.get('$inlinecount') === 'allpages' ? String(rows.length) : undefined;
  const results = page.map((row) => ({ __metadata: { uri: request.path }, ...row }));
  response.json({ d: { __count: count, results, __next: next } });
}

/** An S/4HANA Cloud tenant, with OData V2 and V4. Of `$filter` it knows `Field eq 'text'`. */
export async function startSap(tenant: SapTenant): Promise<SapStandIn> {
  const functionsRun: string[] = [];
  let failedSignIns = 0;
  const routes = Router();

  routes.use((request, response, next) => {
    if (request.headers.authorization !== basic(tenant.user, tenant.password)) {
      failedSignIns += 1;
      return void response.status(401).send('<html><body>Logon failed</body></html>');
    }
    if (request.method !== 'GET') return void response.status(403).send('CSRF token required');
    if (request.headers.accept !== 'application/json') return void response.send('<feed/>');
    next();
  });

  routes.use((request, response) => {
    const [root, service] =
      Object.entries(tenant.services).find(([path]) => request.path.startsWith(`${path}/`)) ?? [];
    if (!root || !service) return refuse(request, response, 403, 'No authorization for service');
    const resource = decodeURIComponent(request.path.slice(root.length + 1));
    if (resource === '') return void response.json(serviceDocument(request, service));

    const [, name = '', key] = /^(\w+)(?:\((?:\w+=)?'(.*)'\))?$/.exec(resource) ?? [];
    if (service.functionImports?.includes(name)) {
      functionsRun.push(name);
      return void response.json({ d: {} });
    }
    const rows = service.entitySets[name];
    if (rows && key === undefined) return sendRows(request, response, rows, tenant.pageSize);
    const row = rows?.find((each) => Object.values(each)[0] === key?.replaceAll("''", "'"));
    if (!row) return refuse(request, response, 404, `Resource not found for segment '${name}'`);
    response.json(isV4(request) ? row : { d: row });
  });

  return { ...(await serveVendor(routes)), functionsRun, failedSignIns: () => failedSignIns };
}
