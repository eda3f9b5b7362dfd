export interface Resource {
  readonly memoryMb: number;
  readonly vcores: number;
}

export const NO_RESOURCE: Resource = { memoryMb: 0, vcores: 0 };

export function plus(a: Resource, b: Resource): Resource {
  return { memoryMb: a.memoryMb + b.memoryMb, vcores: a.vcores + b.vcores };
}

export function minus(a: Resource, b: Resource): Resource {
  return { memoryMb: a.memoryMb - b.memoryMb, vcores: a.vcores - b.vcores };
}

export function times(resource: Resource, factor: number): Resource {
  return { memoryMb: Math.floor(resource.memoryMb * factor), vcores: Math.floor(resource.vcores * factor) };
}

export function lesser(a: Resource, b: Resource): Resource {
  return { memoryMb: Math.min(a.memoryMb, b.memoryMb), vcores: Math.min(a.vcores, b.vcores) };
}

export function greater(a: Resource, b: Resource): Resource {
  return { memoryMb: Math.max(a.memoryMb, b.memoryMb), vcores: Math.max(a.vcores, b.vcores) };
}

export function fits(wanted: Resource, room: Resource): boolean {
  return wanted.memoryMb <= room.memoryMb && wanted.vcores <= room.vcores;
}

/** The larger of the two fractions of `whole` that `part` takes. */
export function dominantShare(part: Resource, whole: Resource): number {
  return Math.max(part.memoryMb / (whole.memoryMb || 1), part.vcores / (whole.vcores || 1));
}

export function describeResource({ memoryMb, vcores }: Resource): string {
  return `${memoryMb} MB and ${vcores} ${vcores === 1 ? 'vcore' : 'vcores'}`;
}
