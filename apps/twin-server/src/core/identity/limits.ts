export const LOGIN_LIFETIME_MS = 14 * 24 * 3_600_000;
export const MAX_LOGINS_PER_USER = 50;
export const MAX_TOKENS_PER_USER = 100;
/** Shorter, since only a new login shows that the provider has taken something away. */
export const COMPANY_LOGIN_LIFETIME_MS = 12 * 3_600_000;
