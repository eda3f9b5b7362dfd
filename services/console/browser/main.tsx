import { render } from 'preact';
import { App } from './app.tsx';
import { Connection, ConnectionContext } from './live.ts';

render(
  <ConnectionContext.Provider value={new Connection()}>
    <App />
  </ConnectionContext.Provider>,
  document.body.appendChild(document.createElement('div')),
);
