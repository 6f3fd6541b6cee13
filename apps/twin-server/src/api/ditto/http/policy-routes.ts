import { randomUUID } from 'node:crypto';
import type { FastifySchema } from 'fastify';
import { type TSchema, Type } from 'typebox';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import { DEFAULT_NAMESPACE } from '../../../base/ids/ids.ts';
import { isObject, own } from '../../../base/json/json.ts';
import { missingBody } from '../../../core/entities/command.ts';
import type { Policies } from '../../../core/policies/policies.ts';
import { POLICY_RESOURCES } from '../../../core/policies/resources.ts';
import { checkPermissions } from '../../../core/twins/permission-checks.ts';
import type { Store } from '../../../storage/contract/collection.ts';
import { describe } from './describe.ts';
import { addResourceRoutes, type Family, refuseOtherMethods, runCommand } from './http.ts';
import { PermissionChecks, POLICY_PARTS, Policy, WhoAmI } from './policy-schemas.ts';
import { jsonOf, partsOf } from './request.ts';

const POLICIES = '/api/2/policies';
const tags = ['policies'];
const config = { rawBody: true };

export function addPolicyRoutes(app: App, data: Store, policies: Policies): void {
  const family: Family = {
    url: `${POLICIES}/:policyId`,
    resources: POLICY_RESOURCES,
    pathOf: (segments) => segments,
    run: (command) => policies.execute(command),
    describe: (resource, method) => {
      const isWhole = resource.pattern.length === 0;
      return describe(resource, method, {
        tag: 'policies',
        idName: 'policyId',
        value: own<TSchema>(POLICY_PARTS, resource.pattern.join('/')) ?? Type.Array(Type.String()),
        parameters: {
          ...(isWhole &&
            method === 'GET' && { fields: 'The parts to return.', 'policy-view': 'original or resolved.' }),
          ...(isWhole &&
            method === 'PUT' && { 'allow-policy-lockout': 'true creates a policy that you cannot change.' }),
        },
        headers: {},
      });
    },
  };
  addResourceRoutes(app, family);

  const generated: FastifySchema = {
    summary: 'Create a policy with a generated id',
    tags,
    body: Policy,
    response: { 201: Policy },
  };
  app.post(POLICIES, { schema: generated, config }, (request, reply) => {
    const value = jsonOf(request);
    if (isObject(value) && value.policyId !== undefined) {
      throw new ApiError(400, 'policies:id.notsettable', 'POST generates the id. Use PUT to choose it.');
    }
    const id = `${DEFAULT_NAMESPACE}:${randomUUID()}`;
    const { headers } = partsOf(request);
    runCommand(family, { actor: request.principal, method: 'CREATE', id, path: [], value, headers }, reply);
  });
  refuseOtherMethods(app, POLICIES, ['POST']);

  for (const url of [`${family.url}/actions/:action`, `${family.url}/entries/:label/actions/:action`]) {
    app.post(url, { schema: { hide: true }, config }, () => {
      throw new ApiError(400, 'policies:action.failed', 'This server does not implement token integration.');
    });
  }

  app.get(
    '/api/2/whoami',
    { schema: { summary: 'List your subjects', tags, response: { 200: WhoAmI } } },
    ({ principal }) => ({
      defaultSubject: principal.subject,
      subjects: [...principal.subjects],
    }),
  );
  refuseOtherMethods(app, '/api/2/whoami', ['GET']);

  const checks = {
    summary: 'Check your permissions',
    tags,
    body: PermissionChecks,
    response: { 200: Type.Record(Type.String(), Type.Boolean()) },
  };
  app.post('/api/2/checkPermissions', { schema: checks, config }, (request) => {
    const body = jsonOf(request);
    if (body === undefined) throw missingBody();
    return data.read((reader) => checkPermissions(reader, request.principal, body));
  });
  refuseOtherMethods(app, '/api/2/checkPermissions', ['POST']);
}
