export * from './container-spec.ts';
export { ContainerRuntime, type ContainerRuntimeOptions } from './container-runtime.ts';
export type { Container } from './container.ts';
