import type { Job } from '@twinseal/server/api/jobs';
import { navigate } from 'wouter/use-browser-location';
import { request } from './api.ts';
import { saveFile } from './download.ts';

/** The dashboard's address for a job. */
export function jobHref(jobId: string): string {
  return `/jobs/${encodeURIComponent(jobId)}`;
}

/** With `savesBundles`, the page downloads the job's bundles when it has ended, even after a reload. */
export function openJob({ id }: Job, { savesBundles = false } = {}): void {
  navigate(jobHref(id) + (savesBundles ? '?save=bundles' : ''));
}

export interface SavedBundles {
  saved: number;
  leftOut: number;
}

export async function saveBundles(url: string, init?: RequestInit): Promise<SavedBundles> {
  const response = await request(url, init);
  saveFile('twinseal-bundles.zip', await response.blob());
  const { headers } = response;
  return { saved: Number(headers.get('bundle-count')), leftOut: Number(headers.get('bundles-left-out')) };
}
