import { ApiError } from '../../../base/errors.ts';

export function misconfigured(message: string, remedy?: string): ApiError {
  return new ApiError(400, 'connectivity:connection.configuration.invalid', message, remedy);
}
