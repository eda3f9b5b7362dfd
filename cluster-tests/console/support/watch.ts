import { on, once } from 'node:events';
import { WebSocket } from 'ws';

/** The first thing that a page would be told about a topic. */
export async function firstView(web, topic, request = null) {
  const socket = new WebSocket(`${web.replace('http', 'ws')}/live`);
  await once(socket, 'open');
  socket.send(JSON.stringify([JSON.stringify([topic, request])]));
  for await (const [data] of on(socket, 'message')) {
    const { key, view, problem } = JSON.parse(data);
    if (!key) continue;
    socket.close();
    if (problem) throw new Error(problem);
    return view;
  }
}
