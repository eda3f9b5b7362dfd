export * from './scalars.ts';
export * from './schema.ts';
