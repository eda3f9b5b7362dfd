/** Node finishes all promise and stream work between two immediates, and a batch of them costs one system call. */
const EVENTS_PER_BATCH = 256;

const isEarlier = (a, b) => a.at < b.at || (a.at === b.at && a.serial < b.serial);

class Event {
  constructor(at, serial, action) {
    this.at = at;
    this.serial = serial;
    this.action = action;
  }

  cancel() {
    this.action = undefined;
  }
}

/** Simulated time. It moves only when nothing is left to run, and then straight to the next event. */
export class Timeline {
  now = 0;
  scheduled = 0;
  #heap = [];

  schedule(delayMs, action) {
    const heap = this.#heap;
    const event = new Event(this.now + Math.max(delayMs, 0), this.scheduled++, action);
    let at = heap.length;
    for (; at > 0 && isEarlier(event, heap[(at - 1) >> 1]); at = (at - 1) >> 1)
      heap[at] = heap[(at - 1) >> 1];
    heap[at] = event;
    return event;
  }

  /** Runs events until `work` settles. */
  drive(work) {
    return new Promise((resolve, reject) => {
      let isOver = false;
      work.then(resolve, reject).finally(() => (isOver = true));
      const step = () => void (isOver || this.#runNext());
      const batch = () => {
        if (isOver) return;
        for (let count = 0; count < EVENTS_PER_BATCH; count++) setImmediate(step);
        setImmediate(batch);
      };
      batch();
    });
  }

  #runNext() {
    let event = this.#takeFirst();
    while (!event.action) event = this.#takeFirst();
    this.now = event.at;
    event.action();
  }

  #takeFirst() {
    const heap = this.#heap;
    const first = heap[0];
    const last = heap.pop();
    if (heap.length === 0) return first;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && isEarlier(heap[child + 1], heap[child])) child++;
      if (!isEarlier(heap[child], last)) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
  }
}
