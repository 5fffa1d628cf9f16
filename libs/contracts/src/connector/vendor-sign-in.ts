export const SIGN_IN_PATH = '/vendor-sign-in';
export const SIGN_IN_MINUTES = 10;

/** The console's screen at which a sign-in that began there ends, and the cookie that says how. */
export const SIGN_IN_RETURN_PATH = '/signed-in-at-vendor';
export const SIGN_IN_OUTCOME_COOKIE = 'toolgate_vendor_outcome';

export type SignInOutcome = { account_name: string } | { why: string; next_step: string };

export function signInCallbackUrl(publicUrl: string): string {
  return `${publicUrl}${SIGN_IN_PATH}/callback`;
}

/** How Toolgate describes itself to OAuth servers. The `client_id` is where this is served. */
export function clientMetadata(publicUrl: string): { client_id: string; [field: string]: unknown } {
  return {
    client_id: `${publicUrl}${SIGN_IN_PATH}/client.json`,
    client_name: 'Toolgate',
    redirect_uris: [signInCallbackUrl(publicUrl)],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
  };
}
