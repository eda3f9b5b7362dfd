import type { RequestListener } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Response } from 'express';
import { formatAddress } from '../../common/address.ts';
import { umask } from '../../common/config/core-settings.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import { unsupported } from '../../common/errors.ts';
import type { FileSystem } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { nameNodeLocations } from '../settings.ts';
import { webHdfsApp } from './app.ts';
import { badParameter, type WebHdfsRequest } from './request.ts';
import { createFromRequest, receive } from './upload.ts';
import { requireHome } from './require-home.ts';

type Transfer = (request: WebHdfsRequest, fs: FileSystem, response: Response) => Promise<void>;

const DEFAULT_MODE = 0o644;

const TRANSFERS: Record<string, Record<string, Transfer>> = {
  GET: {
    async OPEN(request, fs, response) {
      const bytes = await fs.open(request.path, {
        offset: request.integer('offset'),
        length: request.integer('length'),
      });
      if ('length' in bytes) response.set('Content-Length', String(bytes.length));
      await pipeline(bytes, response.type('application/octet-stream'));
    },

    async GETFILECHECKSUM({ path }, fs, response) {
      const checksum = await fs.checksum(path);
      if (!checksum) throw unsupported(`${path} has no checksum`);
      const { algorithm, bytes } = checksum;
      response.json({ FileChecksum: { algorithm, bytes: bytes.toString('hex'), length: bytes.length } });
    },
  },

  PUT: {
    async CREATE(request, fs, response) {
      await createFromRequest(request.http, fs, request.path, {
        overwrite:
          request.flag('overwrite') || request.list('createflag').some((flag) => /^overwrite$/i.test(flag)),
        createParent: request.flag('createparent', true),
        replication: request.integer('replication', 1),
        blockSize: request.integer('blocksize', 1),
        permission: request.permission() ?? DEFAULT_MODE,
      });
      response
        .status(201)
        .location(fs.uri + request.path)
        .end();
    },
  },

  POST: {
    async APPEND(request, fs, response) {
      await receive(request.http, await fs.append(request.path));
      response.end();
    },
  },
};

/** The second step of a WebHDFS transfer: an ordinary HDFS client, acting as the caller. */
export function dataNodeApp({ conf, log }: DaemonContext, fileSystems: FileSystems): RequestListener {
  const nameNodes = nameNodeLocations(conf);
  // WebHDFS applies no umask of its own: callers send the mode that they want.
  const unmasked = conf.with({ [umask.key]: '000' });

  async function handle(request: WebHdfsRequest, response: Response): Promise<void> {
    const transfer = request.choose(TRANSFERS);
    const asked = request.text('nameservice');
    const nameNode = nameNodes.find(({ nameService }) => asked === undefined || nameService === asked);
    if (!nameNode) throw badParameter(`This DataNode does not serve the name service ${asked}`);
    const asCaller = fileSystems.with({ conf: unmasked, user: request.user });
    try {
      const { fs } = await asCaller.resolve(`hdfs://${formatAddress(nameNode.rpc)}/`);
      if (request.http.method === 'GET') await requireHome(request, (path) => fs.status(path));
      await transfer(request, fs, response);
    } finally {
      await asCaller.close();
    }
  }

  return webHdfsApp(log, handle);
}
