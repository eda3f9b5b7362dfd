import { inject } from '../world/inject.ts';
import { NamespaceHistory } from './checkers/namespace-history.ts';
import { Observer } from './checkers/observer.ts';
import { SimulatedHdfs } from './cluster.ts';
import { CRASHES } from './faults/crashes.ts';
import { DISK_FAULTS } from './faults/disks.ts';
import { NAME_DAMAGE } from './faults/name-damage.ts';
import { NETWORK_FAULTS } from './faults/network.ts';
import { REPLICA_DAMAGE } from './faults/replica-damage.ts';
import { TIME_FAULTS } from './faults/time.ts';
import { modelEntries, NAMES_ROOT } from './workload/names.ts';
import { Workload } from './workload/workload.ts';

/** These destroy no synced byte, so any of them may strike together. */
const UPSETS = [...CRASHES, ...NETWORK_FAULTS, ...DISK_FAULTS, ...TIME_FAULTS];
/** Each of these spends the fault budget, so it strikes a healthy cluster, alone. */
const DAMAGE = [...REPLICA_DAMAGE, ...NAME_DAMAGE];

export const HDFS_FAULTS = [...UPSETS, ...DAMAGE];

class Scene {
  files = [];
  /** Those that no writer holds. */
  closedFiles = new Set();
  strikeWithinMs = 250;

  constructor(world) {
    this.world = world;
    this.hdfs = new SimulatedHdfs(world);
    this.names = new NamespaceHistory(world);
    this.observer = new Observer(this.hdfs);
  }

  onFaultOver() {
    this.workload?.stir();
  }

  /** No call may fail under a single fault that `isMasked`. */
  async underLoad(faults) {
    const workload = (this.workload = new Workload(this));
    const review = await inject(this, faults);
    await workload.finish();
    if (faults.length === 1 && faults[0].isMasked && workload.errors.length > 0) {
      this.world.fail(`Availability: "${faults[0].name}" should fail no call, but ${workload.errors[0]}`);
    }
    await this.check(review);
  }

  async check(review) {
    const { observer } = this;
    await observer.awaitHealing();
    const entries = await observer.walk();
    await this.names.settle(async () =>
      modelEntries(entries.filter(({ path }) => path.startsWith(NAMES_ROOT))),
    );
    for (const file of this.files) {
      const status = entries.find(({ path }) => path === file.path);
      await file.settle(status, () => observer.read(file.path));
    }
    this.closedFiles = new Set(this.files.filter(({ exists }) => exists));
    review();
  }
}

/** Faults are taken in turn, so that a short run of seeds meets them all. */
export function hdfsFaultsAt(turn) {
  return [UPSETS[turn % UPSETS.length], ...(turn % 2 === 0 ? [DAMAGE[(turn / 2) % DAMAGE.length]] : [])];
}

/** Clients work while faults strike; then the cluster must heal, with every promise kept. */
export async function simulateHdfs(world, [upset, damage]) {
  const scene = new Scene(world);
  await scene.hdfs.start();
  const others = Array.from({ length: world.pick([0, 1, 2, 3]) }, () => world.pick(UPSETS));
  await scene.underLoad([upset, ...others]);
  if (!damage) return;
  if (damage.isUnderLoad) await scene.underLoad([damage]);
  else await scene.check(await inject(scene, [damage]));
}
