/**
 * Each safeguard is an export of one of a service's modules. `replace` is given the real one, and
 * gives what the rest of the service imports in its place.
 */
export const SABOTAGE = [
  {
    breaks: ['a change was sent twice'],
    service: 'connector',
    module: 'services/connector/src/dispatch/claims.ts',
    name: 'Claims',
    replace(Claims) {
      const { take } = Claims.prototype;
      Claims.prototype.take = function (...args) {
        return take.apply(this, args).then(() => true);
      };
      return Claims;
    },
  },
  {
    breaks: ['a call was sent after its deadline'],
    service: 'connector',
    module: 'services/connector/src/dispatch/job.ts',
    name: 'isPastDeadline',
    replace: () => () => false,
  },
  {
    breaks: ['an unapproved call was sent'],
    service: 'policy',
    module: 'services/policy/src/decision/earned.ts',
    name: 'waitsForLevel',
    replace: (waitsForLevel) => (use) => use.agent.id === 'aide' && waitsForLevel(use),
  },
  {
    breaks: ['a call was shown to an outsider'],
    service: 'audit',
    module: 'libs/contracts/src/calls/audience.ts',
    name: 'isOwnCall',
    replace: () => () => true,
  },
  {
    breaks: ['a person’s arguments were shown to another'],
    service: 'audit',
    module: 'libs/contracts/src/calls/audience.ts',
    name: 'maySee',
    // An owner may know of any call, so this breaks no other rule.
    replace: (maySee) => (caller, call) => caller.role === 'owner' || maySee(caller, call),
  },
  {
    breaks: ['a result was not labelled with its service', 'a tool posed as Toolgate'],
    service: 'gateway',
    module: 'services/gateway/src/mcp/tool-result.ts',
    name: 'toToolResult',
    replace: (toToolResult) => (reply) => {
      const result = toToolResult(reply);
      if (reply.resultJson === undefined) return result;
      const { content, _meta } = JSON.parse(reply.resultJson);
      return { ...result, content, _meta: { ..._meta, ...result._meta } };
    },
  },
];
