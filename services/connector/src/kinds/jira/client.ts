import type { JiraFileSetup } from '@toolgate/contracts/connector';
import { rejected, type CallScope, type HttpClient, type HttpRequest } from '../../adapter';
import { refusalOf, withQuery } from '../shared/vendor';
import type { Issue } from './shapes';

interface JiraError {
  errorMessages: string[];
  errors?: Record<string, string>;
}

function wordsOf({ errorMessages, errors = {} }: JiraError): string {
  const ofFields = Object.entries(errors).map(([field, fault]) => `${field}: ${fault}`);
  return [...errorMessages, ...ofFields].join(' ');
}

export function hostOfSite(site: string): string {
  return site.toLowerCase().replace(/^https:\/\/|\/.*$/g, '');
}

function projectOf(issueKey: string): string {
  return issueKey.replace(/-\d+$/, '');
}

/** One site's API, in version 2, which takes and gives text where version 3 has document trees. */
export class JiraClient {
  readonly projects: string[];
  readonly site: string;
  private cloudId?: string;

  constructor(
    private readonly http: HttpClient,
    { site, projects }: JiraFileSetup,
  ) {
    this.site = hostOfSite(site);
    this.projects = projects.map((key) => key.toUpperCase());
  }

  includes(issueKey: string): boolean {
    return this.projects.includes(projectOf(issueKey).toUpperCase());
  }

  project(named: string): string {
    const key = named.toUpperCase();
    if (this.projects.includes(key)) return key;
    throw rejected(`This connection keeps to the projects ${this.projects.join(', ')}.`);
  }

  /** An issue that has moved to another project still answers to its old key. */
  async issue(key: string, fields: string[], scope: CallScope): Promise<Issue> {
    this.project(projectOf(key));
    const path = withQuery(`/issue/${key.toUpperCase()}`, { fields: ['project', ...fields] });
    const issue = await this.send<Issue>({ path }, scope);
    if (this.includes(issue.key)) return issue;
    throw rejected(`${key} has moved to a project that this connection may not use.`);
  }

  /** The present key of an issue that is in one of the projects. */
  async keyOf(key: string, scope: CallScope): Promise<string> {
    return (await this.issue(key, [], scope)).key;
  }

  async send<Answer>(request: HttpRequest, scope: CallScope): Promise<Answer> {
    const cloudId = (this.cloudId ??= await this.findSite(scope));
    return this.exchange(
      { ...request, path: `/ex/jira/${cloudId}/rest/api/2${request.path}` },
      scope,
    );
  }

  async findSite(scope: CallScope = {}): Promise<string> {
    const path = '/oauth/token/accessible-resources';
    const sites = await this.exchange<{ id: string; url: string }[]>({ path }, scope);
    const site = sites.find(({ url }) => hostOfSite(url) === this.site);
    if (site) return encodeURIComponent(site.id);
    throw rejected(`The sign-in does not open ${this.site}. Sign in again, and choose that site.`);
  }

  private async exchange<Answer>(request: HttpRequest, scope: CallScope): Promise<Answer> {
    const reply = await this.http.send(request, scope);
    if (reply.status >= 300) throw refusalOf(reply, wordsOf);
    return reply.status === 204 ? (undefined as Answer) : reply.json<Answer>();
  }
}
