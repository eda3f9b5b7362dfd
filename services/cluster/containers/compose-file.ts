import { Document, visit } from 'yaml';
import { SETTINGS_VARIABLE } from '../locations.ts';
import { LOOPBACK, portId, standardPorts } from '../ports.ts';
import type { Role } from '../roles.ts';
import { placeDaemons, type Topology } from '../topology.ts';
import { containerSettings, MOUNTED_CONF, planContainers, type HostContainer } from './container-plan.ts';
import { READY_MARK } from './node.ts';

export const COMPOSE_HEADER = '# Written by `tusker compose` from the files masters and slaves.';

const HEADER = `${COMPOSE_HEADER} See docs/compose.md.
# Each host has one container, for its name, ports and shell, and one more for each of its daemons.
# Any published port N moves with the variable TUSKER_PORT_N.
`;

const SHARED_FOLDER = './shared:/home/hadoop/shared';

/** Handouts for other releases expect these ports too. They lead to the first daemon of the role. */
const OTHER_PORTS: Partial<Record<`${Role}/${string}`, number>> = {
  'namenode/web': 50070,
  'jobtracker/web': 8088,
  'resourcemanager/rpc': 9001,
  'resourcemanager/web': 50030,
  'nodemanager/web': 50060,
};

export const portVariable = (port: number): string => `TUSKER_PORT_${port}`;

const movable = (port: number): string => `\${${portVariable(port)}:-${port}}`;

/** `checkout` is the path from the file to Tusker's source, from which the image is built. */
export function composeFile(topology: Topology, checkout: string): string {
  const placements = placeDaemons(topology);
  const standard = standardPorts(placements);
  const hosts = planContainers(topology, (id) => movable(standard[id]));
  const common = {
    image: '${TUSKER_IMAGE:-tusker}',
    pull_policy: 'never',
    cap_drop: ['ALL'],
    security_opt: ['no-new-privileges:true'],
    environment: { [SETTINGS_VARIABLE]: containerSettings(topology).replaceAll('$', '$$$$') },
  };
  // The engine starts a process for each check, which costs an idle cluster more than its daemons do.
  const timing = { interval: '5s', timeout: '30s', retries: 2, start_period: '10m' };
  const conf = `./conf:${MOUNTED_CONF}:ro`;

  const portsOf = ({ publications }: HostContainer): string[] =>
    publications.flatMap(({ daemon, name, containerPort }) => {
      const isFirst = placements.find(({ role }) => role === daemon.role)?.host === daemon.host;
      const other = isFirst ? OTHER_PORTS[`${daemon.role}/${name}`] : undefined;
      const ports = [standard[portId(daemon, { name })], ...(other ? [other] : [])];
      return ports.map((port) => `${LOOPBACK}:${movable(port)}:${containerPort}`);
    });
  // Only the NameNode's verdict expires: a class that kills a node must still be able to `up --wait`.
  const healthcheck = (role?: Role): object => {
    const isMarked =
      role === 'namenode' ? `find ${READY_MARK} -mmin -1 | grep -q .` : `test -e ${READY_MARK}`;
    return { '<<': timing, test: `${isMarked} || tusker container ready ${role ?? ''}`.trim() };
  };

  const services: Record<string, object> = {};
  for (const host of hosts) {
    const isShell = host === hosts[0];
    services[host.name] = {
      '<<': common,
      ...(isShell && {
        build: { context: checkout, dockerfile: 'images/Dockerfile' },
        depends_on: { 'shared-folder': { condition: 'service_completed_successfully' } },
      }),
      hostname: host.host,
      networks: { default: { aliases: [host.host] } },
      init: true,
      command: ['sleep', 'infinity'],
      ports: portsOf(host),
      volumes: [conf, ...(isShell ? ['home:/home/hadoop', SHARED_FOLDER] : []), ...host.volumes],
      ...(isShell && { healthcheck: healthcheck() }),
    };
    for (const { name, daemon, command, user, volumes } of host.daemons) {
      services[name] = {
        '<<': common,
        network_mode: `service:${host.name}`,
        pid: `service:${host.name}`,
        user,
        command: command.join(' ').replaceAll(' -D', '\n-D'),
        volumes: [conf, ...volumes],
        healthcheck: healthcheck(daemon.role),
      };
    }
  }
  // Docker makes a missing folder as root, which would lock out both the student and the cluster's user.
  services['shared-folder'] = {
    '<<': common,
    user: 'root',
    cap_add: ['FOWNER'],
    network_mode: 'none',
    entrypoint: ['chmod', '777', '/shared'],
    volumes: ['./shared:/shared'],
  };

  const named = hosts.flatMap(({ daemons }) => daemons.flatMap(({ volumes }) => volumes));
  const volumes = Object.fromEntries(['home', ...named].map((volume) => [volume.split(':')[0], null]));
  return `${HEADER}\n${toYaml({ 'x-tusker': common, 'x-health': timing, services, volumes })}`;
}

function toYaml(contents: object): string {
  const document = new Document(contents, { merge: true, anchorPrefix: 'common' });
  visit(document, {
    Seq(_key, list) {
      list.flow = !/[:/]/.test(String(list.items[0]));
    },
  });
  return document.toString({ nullStr: '', lineWidth: 0, singleQuote: true, flowCollectionPadding: false });
}
