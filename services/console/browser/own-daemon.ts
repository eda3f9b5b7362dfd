/** What the page was told by the daemon that served it. */
const { role = '', host = '', titles = '{}' } = document.documentElement.dataset;
const TITLES = JSON.parse(titles) as Readonly<Record<string, string>>;

export const titleOf = (role: string): string => TITLES[role];

export const ownDaemon = { role, host, title: titleOf(role) };
