#!/usr/bin/env node
// A job's client needs a hundred of the chunks, which Node loads in twice the time that it takes for one file.
const startsJob = ['run', 'example'].includes(process.argv[2]);
await (startsJob ? import(new URL('job-client.js', import.meta.url).href) : import('./programs/tusker.ts'));
