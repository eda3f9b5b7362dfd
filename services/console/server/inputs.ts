import { z } from 'zod';

export const hdfsPath = z.string().startsWith('/', 'must start with /');
export const jobId = z.string().regex(/^(job|application)_\d+_\d+$/, 'must name a job or an application');
