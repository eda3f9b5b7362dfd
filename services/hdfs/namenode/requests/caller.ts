import type { Call } from '../../../common/rpc/protocol.ts';
import type { Basis } from '../basis.ts';
import type { EditCall } from '../namespace/edits.ts';
import type { AccessSettings } from '../settings.ts';

export interface Caller {
  readonly user: string;
  readonly groups: readonly string[];
  readonly isSuperuser: boolean;
  /** Whether permission bits bind this caller. */
  readonly isChecked: boolean;
  readonly machine: string;
  /** Came through the published port, and so needs the DataNodes' published addresses. */
  readonly isOutside: boolean;
  /** Goes into the edit that a call makes, so that a retry can be recognised. */
  readonly call: EditCall;
}

/** A user belongs to the group of the same name, unless the settings list other groups. */
export function callerOf(
  access: AccessSettings,
  { user, clientId, callId, remote }: Pick<Call, 'user' | 'clientId' | 'callId' | 'remote'>,
  isOutside: boolean,
): Caller {
  const groups = access.groupsByUser.get(user) ?? [user];
  const isSuperuser = [access.superuser, access.owner].includes(user) || groups.includes(access.supergroup);
  const call = clientId !== '' && callId >= 0 ? { rpcClientId: clientId, rpcCallId: callId } : {};
  const isChecked = access.isEnforced && !isSuperuser;
  return { user, groups, isSuperuser, isChecked, machine: remote.host, isOutside, call };
}

/** What this very call gave when it was first made, if it is a retry of one that made an edit. */
export function earlierResult({ namespace }: Basis, { call }: Caller): number | undefined {
  const { rpcClientId, rpcCallId = 0 } = call;
  return rpcClientId === undefined ? undefined : namespace.retryCache.recall(rpcClientId, rpcCallId);
}

export function isRetry(basis: Basis, caller: Caller): boolean {
  return earlierResult(basis, caller) !== undefined;
}
