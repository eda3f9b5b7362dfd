import { Process } from '../world/process.ts';

/** Charges real CPU time to simulated processes: all from one's event until the next event is its own. */
export function meterProcesses() {
  const spentMs = new Map();
  const { run } = Process.prototype;
  let last = process.cpuUsage();
  Process.prototype.run = function (action) {
    const now = process.cpuUsage();
    const name = Process.current?.name.split(/[/ ]/)[1];
    spentMs.set(name, (spentMs.get(name) ?? 0) + (now.user - last.user + now.system - last.system) / 1000);
    last = now;
    run.call(this, action);
  };
  return (name) => spentMs.get(name) ?? 0;
}
