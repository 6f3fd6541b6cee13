import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';

export function policyNotFound(policyId: string): ApiError {
  return new ApiError(
    404,
    'policies:policy.notfound',
    `The policy ${quote(policyId)} does not exist, or you may not read it.`,
  );
}

export function invalidEntry(message: string): ApiError {
  return new ApiError(400, 'policies:entry.invalid', message);
}

export function invalidImport(message: string): ApiError {
  return new ApiError(400, 'policies:import.invalid', message);
}
