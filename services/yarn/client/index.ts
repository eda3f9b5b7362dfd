export * from './master-session.ts';
export * from './yarn-client.ts';
