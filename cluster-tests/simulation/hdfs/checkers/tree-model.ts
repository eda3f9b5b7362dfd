import { posix } from 'node:path';

/** The namespace as its specification has it: a sorted list of paths, in which a directory's ends in a slash. */
export const REFUSED = 'refused';
export const DONE = 'done';

const isWithin = (entry, path) => entry === path || entry.startsWith(`${path}/`);
const holds = (tree, path) => tree.some((entry) => isWithin(entry, path));
const directoriesTo = (path) => (path === '/' ? [] : [...directoriesTo(posix.dirname(path)), path]);

function add(tree, directory, files) {
  const directories = directoriesTo(directory);
  if (directories.some((path) => tree.includes(path))) return [REFUSED, tree];
  return [DONE, [...new Set([...tree, ...directories.map((path) => `${path}/`), ...files])].sort()];
}

/** Each gives its result and the tree that it leaves. */
export const TREE_MODEL = {
  mkdirs: (tree, path) => add(tree, path, []),
  create: (tree, path) => (holds(tree, path) ? [REFUSED, tree] : add(tree, posix.dirname(path), [path])),
  delete: (tree, path) => [
    holds(tree, path) ? DONE : REFUSED,
    tree.filter((entry) => !isWithin(entry, path)),
  ],
  rename(tree, from, to) {
    const hasPlace = !holds(tree, to) && !isWithin(to, from) && tree.includes(`${posix.dirname(to)}/`);
    if (!holds(tree, from) || !hasPlace) return [REFUSED, tree];
    return [
      DONE,
      tree.map((entry) => (isWithin(entry, from) ? to + entry.slice(from.length) : entry)).sort(),
    ];
  },
  list(tree, path) {
    const shown = tree.filter((entry) => entry === path || posix.dirname(entry) === path);
    return [holds(tree, path) ? shown.join() : REFUSED, tree];
  },
  walk: (tree) => [tree.join(), tree],
};
