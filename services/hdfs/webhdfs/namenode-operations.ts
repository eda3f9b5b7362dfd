/** The WebHDFS operations that a NameNode answers itself, each as calls of ClientProtocol. */
import { fileNotFound } from '../../common/errors.ts';
import { LONG_MAX } from '../../common/protobuf/index.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import type { LocatedBlocks } from '../protocol/blocks.ts';
import type { ClientProtocol } from '../protocol/client-protocol.ts';
import { KEEP_TIME, NO_QUOTA, type HdfsFileStatus } from '../protocol/file-messages.ts';
import { blockLocationJson, fileStatusJson, locatedBlocksJson } from './json.ts';
import { badParameter, type WebHdfsRequest } from './request.ts';

export type NameNodeProxy = Proxy<typeof ClientProtocol>;

/** Gives the JSON reply. An operation that has none gives nothing. */
export type Operation = (request: WebHdfsRequest, namenode: NameNodeProxy) => Promise<object | void> | object;

const DEFAULT_MODE = 0o755;
const CHECKSUM_TYPE_IDS = { NULL: 0, CRC32: 1, CRC32C: 2 };

function found<T>(value: T | undefined, path: string): T {
  if (value === undefined) throw fileNotFound(`File does not exist: ${path}`);
  return value;
}

export async function locateBlocks(
  request: WebHdfsRequest,
  namenode: NameNodeProxy,
  length?: number,
): Promise<LocatedBlocks> {
  const { path } = request;
  const range = {
    offset: request.integer('offset') ?? 0,
    length: length ?? request.integer('length') ?? LONG_MAX,
  };
  return found((await namenode.getBlockLocations({ path, ...range })).locations, path);
}

async function listPage(
  path: string,
  startAfter: Buffer,
  namenode: NameNodeProxy,
): Promise<{ entries: HdfsFileStatus[]; remaining: number }> {
  const { listing } = await namenode.getListing({ path, startAfter, needLocation: false });
  if (!listing) throw fileNotFound(`File ${path} does not exist.`);
  return listing;
}

const getFileStatus: Operation = async ({ path }, namenode) => ({
  FileStatus: fileStatusJson(found((await namenode.getFileInfo({ path })).status, path)),
});

const booleanReply = async (call: Promise<{ result: boolean }>): Promise<object> => ({
  boolean: (await call).result,
});

export const reads: Record<string, Operation> = {
  GETFILESTATUS: getFileStatus,
  GETFILELINKSTATUS: getFileStatus,

  async LISTSTATUS({ path }, namenode) {
    let page = await listPage(path, Buffer.alloc(0), namenode);
    const statuses = page.entries.map(fileStatusJson);
    while (page.remaining > 0) {
      page = await listPage(path, page.entries[page.entries.length - 1].name, namenode);
      statuses.push(...page.entries.map(fileStatusJson));
    }
    return { FileStatuses: { FileStatus: statuses } };
  },

  async LISTSTATUS_BATCH(request, namenode) {
    const { entries, remaining } = await listPage(
      request.path,
      Buffer.from(request.text('startafter') ?? ''),
      namenode,
    );
    const partialListing = { FileStatuses: { FileStatus: entries.map(fileStatusJson) } };
    return { DirectoryListing: { partialListing, remainingEntries: remaining } };
  },

  async GETCONTENTSUMMARY({ path }, namenode) {
    const { nameQuota, ...summary } = (await namenode.getContentSummary({ path })).summary;
    return { ContentSummary: { ...summary, quota: nameQuota, typeQuota: {} } };
  },

  async GETQUOTAUSAGE({ path }, namenode) {
    const { nameQuota, ...usage } = (await namenode.getQuotaUsage({ path })).usage;
    return { QuotaUsage: { ...usage, quota: nameQuota, typeQuota: {} } };
  },

  async GETFILEBLOCKLOCATIONS(request, namenode) {
    const { blocks } = await locateBlocks(request, namenode);
    return { BlockLocations: { BlockLocation: blocks.map(blockLocationJson) } };
  },

  GET_BLOCK_LOCATIONS: async (request, namenode) => ({
    LocatedBlocks: locatedBlocksJson(await locateBlocks(request, namenode)),
  }),

  async GETSERVERDEFAULTS(_, namenode) {
    const {
      trashIntervalMinutes,
      checksumType = 'CRC32C',
      ...defaults
    } = (await namenode.getServerDefaults({})).defaults;
    const rest = { trashInterval: trashIntervalMinutes, checksumType: CHECKSUM_TYPE_IDS[checksumType] };
    return {
      FsServerDefaults: { ...defaults, ...rest, encryptDataTransfer: false, defaultStoragePolicyId: 0 },
    };
  },

  async GETSTATUS(_, namenode) {
    const { capacity, used, remaining } = await namenode.getFsStats({});
    return { FsStatus: { capacity, used, remaining } };
  },

  async CHECKACCESS(request, namenode) {
    const action = request.requiredText('fsaction');
    if (!/^[r-][w-][x-]$/.test(action)) throw badParameter(`fsaction must look like r-x, not "${action}"`);
    await namenode.checkAccess({
      path: request.path,
      access: parseInt(action.replace(/\w/g, '1').replace(/-/g, '0'), 2),
    });
  },

  GETHOMEDIRECTORY: ({ user }) => ({ Path: `/user/${user}` }),
  GETTRASHROOT: ({ user }) => ({ Path: `/user/${user}/.Trash` }),
  GETDELEGATIONTOKEN: () => ({ Token: null }),
};

export const puts: Record<string, Operation> = {
  MKDIRS(request, namenode) {
    const permission = { mode: request.permission() ?? DEFAULT_MODE };
    return booleanReply(namenode.mkdirs({ path: request.path, permission, createParent: true }));
  },

  async RENAME(request, namenode) {
    const names = { from: request.path, to: request.requiredText('destination') };
    const options = request.list('renameoptions').map((option) => option.toUpperCase());
    if (options.length === 0) return booleanReply(namenode.rename(names));
    await namenode.rename2({ ...names, overwrite: options.includes('OVERWRITE') });
    return undefined;
  },

  async SETREPLICATION(request, namenode) {
    const replication =
      request.integer('replication', 1) ?? (await namenode.getServerDefaults({})).defaults.replication;
    return booleanReply(namenode.setReplication({ path: request.path, replication }));
  },

  async SETOWNER(request, namenode) {
    const [owner, group] = [request.text('owner'), request.text('group')];
    if (!owner && !group) throw badParameter('Both owner and group are empty.');
    await namenode.setOwner({ path: request.path, owner, group });
  },

  async SETPERMISSION(request, namenode) {
    const mode = request.permission() ?? DEFAULT_MODE;
    await namenode.setPermission({ path: request.path, permission: { mode } });
  },

  async SETTIMES(request, namenode) {
    await namenode.setTimes({
      path: request.path,
      modificationTime: request.integer('modificationtime', KEEP_TIME) ?? KEEP_TIME,
      accessTime: request.integer('accesstime', KEEP_TIME) ?? KEEP_TIME,
    });
  },

  async SETQUOTA(request, namenode) {
    await namenode.setQuota({
      path: request.path,
      nameQuota: request.integer('namespacequota', NO_QUOTA) ?? LONG_MAX,
      spaceQuota: request.integer('storagespacequota', NO_QUOTA) ?? LONG_MAX,
    });
  },
};

export const posts: Record<string, Operation> = {
  async CONCAT(request, namenode) {
    await namenode.concat({ target: request.path, sources: request.list('sources') });
  },

  TRUNCATE(request, namenode) {
    const length = request.integer('newlength');
    if (length === undefined) throw badParameter('The webhdfs parameter "newlength" is missing');
    return booleanReply(
      namenode.truncate({ path: request.path, length, clientName: `WebHDFS_${request.user}` }),
    );
  },
};

export const deletes: Record<string, Operation> = {
  DELETE: (request, namenode) =>
    booleanReply(namenode.delete({ path: request.path, recursive: request.flag('recursive') })),
};
