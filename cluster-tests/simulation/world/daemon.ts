const STOP_LIMIT_MS = 8000;
/** Only an injected fault gives these, and a daemon may stop rather than go on with a failing disk. */
const DISK_FAILURE = /EIO|ENOSPC/;

/** A daemon's place on a machine, which one process after another fills. */
export class Daemon {
  process;
  /** Why its last process stopped by itself, or could not start. */
  complaint;
  /** A complaint that the present fault calls for. Any other ends the run. */
  expectedComplaint;
  #stop;

  /** `launch` takes a `DaemonContext`. */
  constructor(machine, name, conf, launch) {
    Object.assign(this, { machine, name, conf, launch });
  }

  get isRunning() {
    return this.process?.isAlive === true;
  }

  /** Resolves once it serves or has given up. It does nothing to a daemon that is running. */
  async start() {
    if (this.isRunning || !this.machine.hasPower) return;
    this.complaint = this.#stop = undefined;
    await new Promise((resolve) => {
      this.process = this.machine.spawn(this.name, async (process) => {
        const halt = (cause) => this.#halt(process, cause);
        const { platform, log } = process;
        const running = await this.launch({ conf: this.conf.with(), platform, log, halt }).catch(halt);
        if (process.isAlive) this.#stop = () => running.stop();
        resolve();
      });
      void this.process.ended.then(resolve);
    });
  }

  kill() {
    this.process?.kill();
  }

  /** As SIGTERM. */
  async stop() {
    const { process } = this;
    const stop = this.#stop;
    this.#stop = undefined;
    if (!stop) return this.kill();
    process.clock.after(0, () => stop().then(() => process.kill(0)));
    process.clock.after(STOP_LIMIT_MS, () => process.kill(1));
    await process.ended;
  }

  #halt(process, cause) {
    if (!process.isAlive || this.complaint) return;
    this.complaint = cause.message;
    process.log.error('Stopping', cause);
    if (DISK_FAILURE.test(cause.message) || this.expectedComplaint?.test(cause.message)) void this.stop();
    else this.machine.world.fail(`${process.name} stopped: ${cause.stack}`);
  }
}
