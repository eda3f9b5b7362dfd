import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { systemPlatform as platform } from '../../services/common/platform/system-platform.ts';
import { RpcClient } from '../../services/common/rpc/client.ts';
import { MasterSession, YarnClient } from '../../services/yarn/client/index.ts';
import { ApplicationMasterProtocol } from '../../services/yarn/protocol/index.ts';
import { schedulerAddress } from '../../services/yarn/settings.ts';
import { isAlive, PATIENTLY } from '../../services/yarn/test-support/processes.ts';
import { scratchDirectory, succeed, useCluster } from '../support/cluster.ts';

const SIZE = { memoryMb: 256, vcores: 1 };

const cluster = useCluster({
  framework: 'yarn',
  settings: { 'yarn.nodemanager.resource.memory-mb': 1024, 'yarn.nodemanager.resource.cpu-vcores': 4 },
});

const yarn = (...args) => cluster.run(['yarn', ...args]);
const rest = (path, init) =>
  fetch(`http://${cluster.conf.get('yarn.resourcemanager.webapp.address')}/ws/v1/cluster${path}`, init);
const json = async (path) => (await rest(path)).json();

async function submit(command, more = {}) {
  const client = new YarnClient({ conf: cluster.conf, platform, user: 'ada' });
  const { id } = await client.rpc.getNewApplication({});
  onTestFinished(async () => {
    await client.kill(id).catch(() => {});
    client.close();
  });
  await client.rpc.submitApplication({
    submission: { id, name: 'shell', resource: SIZE, master: { commands: [command] }, ...more },
  });
  return { id, report: () => client.report(id) };
}

async function contentsOf(path) {
  await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8'), PATIENTLY).toMatch(/\n$/);
  return readFileSync(path, 'utf8').trim();
}

/** An application whose master container hands its token to the test, which then plays the master. */
async function playedApplication() {
  const shared = scratchDirectory();
  const application = await submit(
    `cp container_tokens ${shared}; echo $CONTAINER_ID >${shared}/id; echo on duty; exec sleep 600`,
  );
  const environment = {
    CONTAINER_ID: await contentsOf(join(shared, 'id')),
    HADOOP_TOKEN_FILE_LOCATION: join(shared, 'container_tokens'),
  };
  const session = await MasterSession.open({ conf: cluster.conf, platform, environment });
  await session.register({ host: 'here', rpcPort: 1, trackingUrl: '' });
  const heard = { granted: [], completed: [], error: undefined };
  void (async () => {
    for await (const { granted, completed } of session.news()) {
      heard.granted.push(...granted);
      heard.completed.push(...completed);
    }
  })().catch((error) => (heard.error = error));
  onTestFinished(() => session.close());

  async function grant(host) {
    session.ask({ priority: 1, resource: SIZE, count: 1, hosts: new Map(host ? [[host, 1]] : []) });
    await expect.poll(() => heard.granted.length, PATIENTLY).toBe(1);
    return heard.granted.pop();
  }
  async function start(command, host) {
    const container = await grant(host);
    await session.start(container, { commands: [`echo $$ >${shared}/${container.id};`, command] });
    return { ...container, pid: Number(await contentsOf(join(shared, container.id))) };
  }
  const exitOf = async ({ id }) => {
    const find = () => heard.completed.find((status) => status.id === id);
    await expect.poll(find, PATIENTLY).toBeDefined();
    return find();
  };
  return { ...application, shared, session, heard, grant, start, exitOf };
}

describe('the ResourceManager', () => {
  it('retries a failing master, then gives up with its errors', async () => {
    const { id, report } = await submit('echo no luck in $CONTAINER_ID >&2; exit 4');
    await expect.poll(async () => (await report()).state, PATIENTLY).toBe('FAILED');
    expect((await report()).diagnostics).toMatch(
      /failed 2 times[^]*exitCode: 4[^]*no luck in container_\w+_02_000001/,
    );
    expect((await json(`/apps/${id}/appattempts`)).appAttempts.appAttempt).toHaveLength(2);
    expect((await succeed(yarn('logs', '-applicationId', id))).match(/no luck/g)).toHaveLength(2);
  });

  it('refuses at once what can never fit, and says why another waits', async () => {
    await expect(submit('true', { resource: { memoryMb: 1025, vcores: 1 } })).rejects.toThrow(
      'can never fit',
    );
    await submit('sleep 600', { resource: { memoryMb: 1024, vcores: 1 } });
    const { id } = await submit('true');
    expect(await succeed(yarn('application', '-status', id))).toMatch(
      /State : ACCEPTED[^]*Diagnostics : Waiting for 256 MB .* hold their 50%/,
    );
  });

  it('carries an application and its containers through kill -9', async () => {
    const application = await playedApplication();
    const task = await application.start(
      `until [ -e ${application.shared}/go ]; do sleep 0.02; done; exit 5`,
    );
    await cluster.kill('resourcemanager');
    writeFileSync(join(application.shared, 'go'), '');
    await cluster.restart('resourcemanager');
    expect((await application.exitOf(task)).exitCode).toBe(5);
    expect((await application.exitOf(await application.start('true'))).exitCode).toBe(0);
    await application.session.finish('SUCCEEDED');
    await cluster.kill('resourcemanager');
    await cluster.start();
    expect(await application.report()).toMatchObject({
      state: 'FINISHED',
      finalStatus: 'SUCCEEDED',
      attemptId: expect.stringMatching(/_000001$/),
    });
  });

  it('takes no master and no container on trust', async () => {
    const client = new RpcClient({
      address: cluster.conf.get(schedulerAddress),
      user: 'ada',
      conf: cluster.conf,
      platform,
    });
    onTestFinished(() => client.close());
    await expect(client.proxy(ApplicationMasterProtocol).allocate({})).rejects.toThrow(
      'must present its YARN_AM_RM_TOKEN',
    );
    const { grant, session } = await playedApplication();
    const container = await grant();
    const token = { ...container.token, password: Buffer.alloc(32) };
    await expect(session.start({ ...container, token }, { commands: ['true'] })).rejects.toThrow(
      'was not issued',
    );
  });
});

describe('a NodeManager', () => {
  it('takes its containers with it under kill -9, and saves their logs when it is back', async () => {
    const application = await playedApplication();
    const { nodeId } = (await json(`/apps/${application.id}/appattempts`)).appAttempts.appAttempt[0];
    const host = (await json('/nodes')).nodes.node.find(({ id }) => id !== nodeId).nodeHostName;
    const task = await application.start('echo last words; exec sleep 600', host);
    const logs = () => succeed(yarn('logs', '-containerId', task.id));
    await expect.poll(logs, PATIENTLY).toContain(`${task.id} on ${host}`);
    await cluster.kill('nodemanager', host);
    await expect.poll(() => isAlive(task.pid), PATIENTLY).toBe(false);
    await cluster.restart('nodemanager', host);
    expect(await application.exitOf(task)).toMatchObject({
      exitCode: -100,
      diagnostics: expect.stringContaining('lost'),
    });
    const stored = `/tmp/logs/ada/${application.id}/${task.id}`;
    await expect
      .poll(async () => (await cluster.run(['hadoop', 'fs', '-test', '-e', stored])).code, PATIENTLY)
      .toBe(0);
    await cluster.kill('nodemanager', host);
    expect(await logs()).toContain('LogType:prelaunch.out\nLogLength:11\nLogContents:\nlast words\n');
    await cluster.start();
  });
});

describe('the yarn command and the REST API', () => {
  it('show a running application, and kill it with all its processes', async () => {
    const { id, start, heard } = await playedApplication();
    const task = await start('trap : TERM; while :; do sleep 0.02; done');
    expect(await succeed(yarn('application', '-list'))).toMatch(
      new RegExp(`${id}\\s+shell\\s+YARN\\s+ada\\s+default\\s+RUNNING`),
    );
    expect(await succeed(yarn('node', '-list'))).toMatch(
      /^Total Nodes:2\n.*\n *user1.storm:\d+\s+RUNNING.*\n *user2.storm/,
    );
    expect(await succeed(yarn('queue', '-status', 'default'))).toContain('Current Capacity : 25%');
    expect(await succeed(yarn('logs', '-applicationId', id, '-am', '-size', '-5'))).toContain(
      'LogContents:\nduty\n',
    );
    expect((await json('/metrics')).clusterMetrics).toMatchObject({
      appsRunning: 1,
      allocatedMB: 512,
      totalMB: 2048,
      activeNodes: 2,
    });
    const [listed] = (await json('/apps?states=running&user=ada')).apps.app;
    expect(listed).toMatchObject({ id, runningContainers: 2 });
    expect(await (await fetch(listed.amContainerLogs)).text()).toContain('on duty');

    await succeed(yarn('application', '-kill', id));
    expect(isAlive(task.pid)).toBe(false);
    expect(await json(`/apps/${id}/state`)).toEqual({ state: 'KILLED' });
    await expect.poll(() => heard.error?.name, PATIENTLY).toBe('ApplicationAttemptNotFoundException');
  });

  it('explain a mistake', async () => {
    const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
    expect(await yarn('application', '-status', 'application_1_0001')).toMatchObject(
      failure("doesn't exist in RM"),
    );
    expect(await yarn('application', '-kill', 'seven')).toMatchObject(
      failure('"seven" is not an application id'),
    );
    expect(await yarn('node', '-lsit')).toMatchObject(failure('Unrecognized option: -lsit'));
    expect(await yarn('jar', 'absent.jar')).toMatchObject(failure('JAR does not exist'));
    const statuses = [
      rest('/apps/application_1_0001'),
      rest('/apps?states=busy'),
      rest('/apps', { method: 'POST' }),
    ];
    expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([404, 400, 404]);
  });
});
