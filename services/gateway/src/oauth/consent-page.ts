import type { Problem } from '@toolgate/contracts/errors';
import type { OutputOf } from '@toolgate/contracts/operation';
import type { Permission } from '@toolgate/contracts/primitives';
import type { findSso, Session } from '@toolgate/contracts/workspace';
import { html, page, type Markup } from '../sign-in/page';

const PERMISSION_WORDS: Record<Permission, [label: string, meaning: string]> = {
  read: ['Read', 'Look things up in your company’s tools.'],
  write: ['Write', 'Create and change records, and send messages.'],
  delete: ['Delete', 'Remove records.'],
  spending: ['Spending', 'Use tools that move or commit money.'],
};

const TICKED_AT_FIRST: Permission[] = ['read', 'write'];

export interface RequestingClient {
  name: string;
  host: string;
  permissions: Permission[];
}

export interface SignInForm extends Partial<OutputOf<typeof findSso>> {
  publicUrl: string;
  /** This page's path, to come back to from single sign-on. */
  path: string;
  email?: string;
  workspaces?: Session['workspace'][];
  problem?: Problem;
}

function describeRequester({ name, host }: RequestingClient): Markup {
  return html`<div class="client">
    <strong><bdi>${name}</bdi></strong>
    <span class="quiet">Returns you to <strong>${host}</strong></span>
  </div>`;
}

function alertOf(problem: Problem | undefined): Markup | undefined {
  return problem && html`<p class="alert" role="alert">${problem.why} ${problem.next_step}</p>`;
}

function workspaceChoices(workspaces: Session['workspace'][]): Markup {
  const choices = workspaces.map(
    ({ id, name = id }) =>
      html`<label class="choice">
        <input type="radio" name="workspace" value="${id}" required /><bdi>${name}</bdi>
      </label>`,
  );
  return html`<fieldset>
    <legend>Choose a workspace, and enter your password again</legend>
    ${choices}
  </fieldset>`;
}

function ssoForm({ sso, needs_workspace, path }: SignInForm): Markup | false | undefined {
  if (sso) {
    return html`<form class="buttons" action="${sso.url}">
      <button name="return_to" value="${path}">Continue with ${sso.name}</button>
    </form>`;
  }
  return (
    needs_workspace &&
    html`<form method="post">
      <label class="field"
        >Or, for single sign-on, your workspace’s id
        <input name="workspace" autocapitalize="none" required />
      </label>
      <div class="buttons"><button name="action" value="sso">Continue</button></div>
    </form>`
  );
}

export function signInPage(requester: RequestingClient, form: SignInForm): string {
  const { email, workspaces, problem, publicUrl } = form;
  return page(
    'Sign in to connect an app',
    html`${describeRequester(requester)} ${alertOf(problem)}
      <form method="post">
        ${workspaces && workspaceChoices(workspaces)}
        <label class="field"
          >E-mail address
          <input type="email" name="email" value="${email}" autocomplete="username" required />
        </label>
        <label class="field"
          >Password
          <input type="password" name="password" autocomplete="current-password" required />
        </label>
        <div class="buttons">
          <button class="primary" name="action" value="sign-in">Sign in</button>
        </div>
      </form>
      ${ssoForm(form)}
      <p class="quiet">
        No password yet, or forgotten it?
        <a href="${publicUrl}/sign-in" target="_blank">Get a link</a>, then reload this page.
      </p>`,
  );
}

function permissionChoice(permission: Permission): Markup {
  const [label, meaning] = PERMISSION_WORDS[permission];
  const checked = TICKED_AT_FIRST.includes(permission) && 'checked';
  return html`<label class="choice">
    <input type="checkbox" name="permission" value="${permission}" ${checked} />
    <span>${label}<span class="quiet">${meaning}</span></span>
  </label>`;
}

export function consentPage(
  requester: RequestingClient,
  { person, workspace, problem }: { person: string; workspace: string; problem?: Problem },
): string {
  return page(
    'Let this app act for you?',
    html`${describeRequester(requester)}
      <p class="quiet">
        The app chose this name itself. Go on only if you just asked it to connect.
      </p>
      ${alertOf(problem)}
      <form method="post">
        <fieldset>
          <legend>In <bdi>${workspace}</bdi>, it may</legend>
          ${requester.permissions.map(permissionChoice)}
        </fieldset>
        <p class="quiet">
          It never gets more than you have, and cannot approve its own changes. You can disconnect
          it at any time.
        </p>
        <div class="buttons">
          <button name="action" value="deny">Cancel</button>
          <button class="primary" name="action" value="allow">Connect</button>
        </div>
        <p class="quiet">
          Signed in as <bdi>${person}</bdi>.
          <button class="link" name="action" value="sign-out">Not you?</button>
        </p>
      </form>`,
  );
}
